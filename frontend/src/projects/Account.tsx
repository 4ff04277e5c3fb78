import { useState } from "preact/hooks";
import { api } from "../shared/api";
import type { TokenJson } from "../shared/api-types";
import { ago } from "../shared/format";
import { useAction, useLoad } from "../shared/hooks";
import type { HomeProps } from "../shared/types";
import { Loaded, Notice, PageHeader } from "../shared/ui";
import "./projects.css";
import { Secret } from "./Secret";

export default function Account({ me }: HomeProps) {
  const tokens = useLoad<TokenJson[]>("/api/tokens");
  const action = useAction();
  const [name, setName] = useState("");
  const [secret, setSecret] = useState("");

  async function create() {
    setSecret((await api.post<TokenJson>("/api/tokens", { name })).secret ?? "");
    setName("");
  }
  const change = (work: () => Promise<unknown>) => action.run(work).then(tokens.reload);

  return (
    <>
      <PageHeader title={me.name}>
        <a class="button" href="/password">
          Change password
        </a>
      </PageHeader>
      <section class="card stack projects-form">
        <h2>API tokens</h2>
        <p class="muted">
          A script that sends <code>Authorization: Token …</code> can do all that you can.{" "}
          <a href="/api/openapi.json">The OpenAPI document</a> describes every call.
        </p>
        <form
          class="row"
          onSubmit={(event) => {
            event.preventDefault();
            change(create);
          }}
        >
          <input
            class="grow"
            required
            aria-label="What the token is for"
            placeholder="What it is for"
            value={name}
            onInput={(event) => setName(event.currentTarget.value)}
          />
          <button type="submit" class="primary">
            Make a token
          </button>
        </form>
        {secret && <Secret label="Copy it now. It is not shown again." value={secret} />}
        <Notice kind="error">{action.error}</Notice>
        <Loaded of={tokens}>
          {(list) =>
            list.map((token) => (
              <div key={token.id} class="row spread">
                <span dir="auto">
                  {token.name} <span class="muted small">made {ago(token.created_at)}</span>
                </span>
                <button
                  type="button"
                  class="quiet small"
                  onClick={() => change(() => api.delete(`/api/tokens/${token.id}`))}
                >
                  Revoke
                </button>
              </div>
            ))
          }
        </Loaded>
      </section>
    </>
  );
}
