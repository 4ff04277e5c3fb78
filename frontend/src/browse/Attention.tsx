import { useState } from "preact/hooks";
import { ReplyToFlag } from "../guidance/ReplyToFlag";
import { Message, Replies } from "../guidance/Thread";
import { api, apiOf } from "../shared/api";
import type { FlagJson, FlagsJson, StuckListJson } from "../shared/api-types";
import { count, number } from "../shared/format";
import { useAction, useLoad } from "../shared/hooks";
import { useQuery } from "../shared/router";
import type { PageProps } from "../shared/types";
import { Empty, Loaded, Notice, PageHeader, Pager } from "../shared/ui";
import { change, Picker, Reveal, SendBack, SetAside } from "./actions";
import { HeldBack, heldBack, usePriorities } from "./Priority";
import { SentenceLink } from "./parts";

/** A list that shrinks as it is worked through, and steps back from a page that has emptied. */
function usePages<T extends { pages: number }>(url: string) {
  const [page, onPage] = useState(1);
  const load = useLoad<T>(`${url}?page=${page}`);
  const pages = load.data?.pages || 1;
  if (page > pages) onPage(pages);
  return [load, <Pager key={url} {...{ page, pages, onPage }} />] as const;
}

export default function Attention({ project }: PageProps) {
  const base = apiOf(project);
  const [flags, flagPager] = usePages<FlagsJson>(`${base}/flags`);
  const [stuck, stuckPager] = usePages<StuckListJson>(`${base}/sentences/stuck`);
  const [outcome, setOutcome] = useState("");
  const action = useAction();
  const reload = () => Promise.all([flags.reload(), stuck.reload()]);
  const priorities = usePriorities(project);
  const [query] = useQuery();
  const tab = ["stuck", "films"].find((key) => key === query.tab) ?? "flags";
  const tabLink = (key: string, name: string, list?: { total: number }) => (
    <a href={`?tab=${key}`} aria-current={key === tab ? "page" : undefined}>
      {name} {list && <span class={list.total ? "badge warn" : "badge"}>{number(list.total)}</span>}
    </a>
  );

  function actions(sentences: number[], clear: () => void) {
    const onDone = (said: string) => [setOutcome(said), clear(), reload()];
    const target = { project, sentences, onDone };
    return (
      <>
        <button
          type="button"
          title="Offer them again to the people who skipped them"
          onClick={() => action.run(() => change(target, "offer-again", "offered again"))}
        >
          Offer again
        </button>
        <SendBack {...target} />
        <SetAside {...target} />
      </>
    );
  }

  const flagView = (flag: FlagJson) => (
    <li key={flag.id}>
      <div class="grow">
        <SentenceLink project={project} row={flag.sentence} />
        <Message person={flag.person} at={flag.at}>
          {flag.comment === null ? (
            <>
              <em>Sealed, since you may still annotate this sentence.</em>{" "}
              <Reveal project={project} id={flag.sentence.id} onDone={reload} />
            </>
          ) : (
            <bdi>{flag.comment}</bdi>
          )}
        </Message>
        <Replies replies={flag.replies} />
      </div>
      {flag.comment !== null && (
        <ReplyToFlag project={project} flag={flag.id} comment={flag.comment} onDone={reload} />
      )}
      <button
        type="button"
        onClick={() => action.run(() => api.post(`${base}/flags/${flag.id}/resolve`).then(reload))}
      >
        Resolve
      </button>
    </li>
  );

  return (
    <>
      <PageHeader title="Attention" about="Sentences that need an admin." />
      <nav class="tabs" aria-label="Lists">
        {tabLink("flags", "Flags", flags.data)}
        {tabLink("stuck", "Stuck", stuck.data)}
        {tabLink("films", "Films", priorities.data && { total: heldBack(priorities.data).length })}
      </nav>
      <Notice kind="ok">{outcome}</Notice>
      <Notice kind="error">{action.error}</Notice>
      {tab === "flags" && (
        <Loaded of={flags}>
          {(list) =>
            list.total ? (
              <>
                <ul class="card flush browse-list">{list.flags.map(flagView)}</ul>
                {flagPager}
              </>
            ) : (
              <Empty title="No open flags">
                <p>A sentence that someone flags while labelling comes here with their comment.</p>
              </Empty>
            )
          }
        </Loaded>
      )}
      {tab === "films" && <HeldBack {...{ project, priorities }} />}
      {tab === "stuck" && (
        <Loaded of={stuck}>
          {(list) =>
            list.total ? (
              <>
                <p class="muted">
                  Too few people are left to finish these. Select some to act on them, or{" "}
                  <a href={`/p/${project.slug}/people`}>invite someone</a>.
                </p>
                <Picker
                  rows={list.sentences}
                  summary={count(list.total, "sentence")}
                  actions={actions}
                  cell={(row) => (
                    <>
                      <SentenceLink project={project} row={row} />
                      <div class="small">
                        {row.skipped_by.length
                          ? `Skipped by ${row.skipped_by.join(", ")}.`
                          : "Those who could take it have answered it, or seen too much of it."}
                      </div>
                    </>
                  )}
                />
                {stuckPager}
              </>
            ) : (
              <Empty title="Nothing is stuck">
                <p>A sentence comes here when too few people are left to finish it.</p>
              </Empty>
            )
          }
        </Loaded>
      )}
    </>
  );
}
