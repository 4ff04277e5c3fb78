import { useRef, useState } from "preact/hooks";
import { api, apiOf } from "../shared/api";
import type { QuestionJson, QuestionsJson } from "../shared/api-types";
import { count } from "../shared/format";
import { Ask } from "../shared/forms";
import { useAction, useLoad } from "../shared/hooks";
import type { Project } from "../shared/types";
import { Notice, Pager } from "../shared/ui";
import { Message, MessageField, Replies } from "./Thread";

const COSTS = {
  slot: "You may still be given this sentence to annotate, and a reply may give the answer away. If you read it now, the sentence is left to others. To keep it, answer it first.",
  correction:
    "A reply may give the answer away, so once you have read it you can no longer correct your answer to this sentence.",
};

/** The person's flags and the replies to them. It draws nothing until they have raised one. */
export function Questions({ project }: { project: Project }) {
  const [page, setPage] = useState(1);
  const base = `${apiOf(project)}/questions`;
  const { data, reload } = useLoad<QuestionsJson>(`${base}?page=${page}`, 15_000);
  const action = useAction();
  // A question that was just read must not slide down, or off the page, from under its reader.
  const opened = useRef(new Map<number, { place: number; question: QuestionJson }>()).current;
  if (!data?.pages) return null;
  const rows = data.questions.filter(({ id }) => !opened.has(id));
  for (const { place, question } of [...opened.values()].sort((a, b) => a.place - b.place))
    rows.splice(place, 0, data.questions.find(({ id }) => id === question.id) ?? question);

  function view(question: QuestionJson, place: number) {
    const { id, unread, cost, replies } = question;
    const send = (path: string, body: object) =>
      api
        .post<QuestionJson>(`${base}/${id}/${path}`, body)
        .then((now) => opened.set(id, { place, question: now }))
        .finally(reload);
    const read = () => send("read", { give_up_slot: cost === "slot" });
    return (
      <li key={id}>
        <div class="grow">
          <p dir="auto">{question.text}</p>
          <Message person="You" at={question.at}>
            <bdi>{question.comment}</bdi>
          </Message>
          <Replies replies={replies} />
        </div>
        <div class="row">
          {unread > 0 ? (
            <span class="badge info">{count(unread, "new reply", "new replies")}</span>
          ) : (
            <span class="muted small">{question.resolved ? "Resolved" : "With the admins"}</span>
          )}
          {unread > 0 && !cost && (
            <button type="button" onClick={() => action.run(read)}>
              Read
            </button>
          )}
          {unread > 0 && cost && (
            <Ask label="Read" title="Read the reply now?" act={read}>
              <p>{COSTS[cost]}</p>
            </Ask>
          )}
          {!unread && (
            <Ask
              label="Follow up"
              title="Add to your question"
              confirm="Send"
              class="quiet"
              act={(fields) => send("replies", fields)}
            >
              <MessageField label="Your message, which puts the flag on the admins' list" />
            </Ask>
          )}
        </div>
      </li>
    );
  }

  return (
    <section class="stack tight" aria-label="Your questions">
      <div class="row">
        <h2>Your questions</h2>
        {data.unread > 0 && <span class="badge info">{data.unread} unread</span>}
      </div>
      <Notice kind="error">{action.error}</Notice>
      <ul class="card flush browse-list guide-list">{rows.map(view)}</ul>
      <Pager page={page} pages={data.pages} onPage={(to) => [opened.clear(), setPage(to)]} />
    </section>
  );
}
