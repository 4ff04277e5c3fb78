import { useState } from "preact/hooks";
import { KeyButton } from "../editor/keys";
import { api } from "../shared/api";
import { useAction } from "../shared/hooks";
import type { PageProps } from "../shared/types";
import { Notice } from "../shared/ui";
import { Correction } from "./Correction";
import { answered, outboxOf } from "./outbox";
import { Idle, QueueHeader } from "./queues";
import { Task } from "./Task";
import type { Assignment, Queue } from "./types";
import { Refused } from "./Unsent";
import { useQueue } from "./useQueue";

const AHEAD = 4;

/** A queue in the editor, one sentence at a time. */
export function Desk({ page, queue }: { page: PageProps; queue: Queue }) {
  const held = useQueue(page, queue, AHEAD);
  const [earlier, setEarlier] = useState<Assignment>();
  const lookBack = useAction();
  const assignment = held.items?.[0];

  async function goBack() {
    const answers = await recentAnswers(page, queue);
    const previous = answers[answers.findIndex(({ id }) => id === earlier?.id) + 1];
    if (!previous) throw new Error("You have no earlier answer here.");
    setEarlier(previous);
  }
  const back = queue === "annotate" && (
    <KeyButton class="quiet" keys={["<"]} onPress={() => lookBack.run(goBack)}>
      Previous
    </KeyButton>
  );
  function goOn() {
    setEarlier(undefined);
    if (lookBack.error) lookBack.run(async () => {});
  }

  function content() {
    if (earlier)
      return <Correction page={page} assignment={earlier} onClose={goOn} actions={back} />;
    if (!assignment)
      return (
        <Idle page={page} queue={queue} held={held}>
          {back}
        </Idle>
      );
    return (
      <Task
        page={page}
        assignment={assignment}
        actions={back}
        onDone={(action, body) => {
          held.finish(assignment, action, body);
          goOn();
        }}
      />
    );
  }

  return (
    <>
      <QueueHeader page={page} queue={queue}>
        {earlier && <span class="badge info">Your earlier answer</span>}
      </QueueHeader>
      <Refused page={page} onEdit={setEarlier} />
      <Notice>{lookBack.error}</Notice>
      {content()}
    </>
  );
}

/** Newest first, and each sentence once. With no connection, those still in the outbox. */
async function recentAnswers(page: PageProps, queue: Queue): Promise<Assignment[]> {
  const outbox = outboxOf(page);
  await outbox.send();
  const unsent = outbox.waiting
    .filter(({ action }) => action === "submit")
    .map(answered)
    .reverse();
  const answers = unsent.length
    ? unsent
    : await api.get<Assignment[]>(`/api/projects/${page.project.slug}/answers`);
  const isNewest = (answer: Assignment) => answers.find(({ id }) => id === answer.id) === answer;
  return answers.filter((answer) => answer.queue === queue && isNewest(answer));
}
