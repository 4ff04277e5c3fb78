import "./browse.css";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { SentenceRowJson } from "../shared/api-types";
import { useAction } from "../shared/hooks";
import type { Project } from "../shared/types";
import { Dialog, Notice } from "../shared/ui";

export const STAGES: Record<string, [name: string, tone?: string]> = {
  filter: ["To filter", "info"],
  annotate: ["To annotate", "info"],
  adjudicate: ["To adjudicate", "warn"],
  audit: ["To audit", "warn"],
  accepted: ["Accepted", "ok"],
  no_event: ["Filtered out"],
  unusable: ["Unusable"],
  unmatched: ["Unmatched"],
  duplicate: ["Repeated text"],
};

export const apiOf = (project: Project) => `/api/projects/${project.slug}`;

export function StageBadge({ stage }: { stage: string }) {
  const [name, tone = ""] = STAGES[stage] ?? [stage];
  return <span class={`badge ${tone}`}>{name}</span>;
}

/** A sentence as a link to its history, with its film below. */
export function SentenceLink(props: {
  project: Project;
  row: SentenceRowJson;
  children?: ComponentChildren;
}) {
  const { project, row } = props;
  return (
    <>
      <a class="browse-text" href={`/p/${project.slug}/sentences/${row.id}`} dir="auto">
        {props.children ?? row.text}
      </a>
      <div class="muted small">
        <bdi>{row.film}</bdi>
        {row.scene ? `, scene ${row.scene}` : ""}
      </div>
    </>
  );
}

export function Choice(props: {
  label: string;
  value?: string;
  /** The name of the empty choice, if there is one. */
  any?: string;
  options: [value: string | number, name: string][];
  onChange: (value: string) => void;
}) {
  return (
    <label>
      {props.label}
      <select
        value={props.value ?? ""}
        onChange={(event) => props.onChange(event.currentTarget.value)}
      >
        {props.any && <option value="">{props.any}</option>}
        {props.options.map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}

export const named = (names: readonly string[]) =>
  names.map((name): [string, string] => [name, name]);

/** Searches once the typing pauses. */
export function SearchBox(props: { value?: string; hint: string; onSearch: (q: string) => void }) {
  const [typed, setTyped] = useState<string>();
  const timer = useRef(0);
  useEffect(() => () => clearTimeout(timer.current), []);
  function type(text: string) {
    setTyped(text);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => {
      props.onSearch(text);
      setTyped(undefined);
    }, 200);
  }
  return (
    <input
      type="search"
      aria-label="Search"
      dir="auto"
      maxLength={200}
      placeholder={props.hint}
      value={typed ?? props.value ?? ""}
      onInput={(event) => type(event.currentTarget.value)}
    />
  );
}

/** A button that first explains itself. `act` gets the fields that the children hold. */
export function Ask(props: {
  label: string;
  title: string;
  confirm?: string;
  class?: string;
  act: (fields: Record<string, string>) => Promise<unknown>;
  children: ComponentChildren;
}) {
  const [open, setOpen] = useState(false);
  const action = useAction();
  async function submit(event: SubmitEvent) {
    event.preventDefault();
    const fields = Object.fromEntries(new FormData(event.target as HTMLFormElement));
    setOpen(!(await action.run(() => props.act(fields as Record<string, string>))));
  }
  return (
    <>
      <button type="button" class={props.class} onClick={() => setOpen(true)}>
        {props.label}
      </button>
      {open && (
        <Dialog title={props.title} onClose={() => setOpen(false)}>
          <form class="stack browse-ask" onSubmit={submit}>
            {props.children}
            <Notice kind="error">{action.error}</Notice>
            <div class="row">
              <button type="submit" class="primary" disabled={action.busy}>
                {props.confirm ?? props.label}
              </button>
              <button type="button" onClick={() => setOpen(false)}>
                Cancel
              </button>
            </div>
          </form>
        </Dialog>
      )}
    </>
  );
}
