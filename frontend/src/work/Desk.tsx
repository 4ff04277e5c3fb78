import { useState } from "preact/hooks";
import { KeyButton } from "../editor/keys";
import { GuidelinesNews } from "../guidance/News";
import { useAction } from "../shared/hooks";
import type { PageProps } from "../shared/types";
import { Notice } from "../shared/ui";
import { Correction, CorrectionBadge } from "./Correction";
import { Idle, QueueHeader } from "./queues";
import { Task } from "./Task";
import type { Queue } from "./types";
import { Refused } from "./Unsent";
import { useLeases } from "./useLeases";
import { loadAnswers, useWorkbench } from "./useWorkbench";

const AHEAD = 4;

/** A queue in the editor, one sentence at a time. */
export function Desk({ page, queue }: { page: PageProps; queue: Queue }) {
  const session = useWorkbench(page);
  const { bench } = session;
  const leases = useLeases(page, queue, AHEAD);
  const [earlierId, setEarlierId] = useState("");
  const lookBack = useAction();
  const earlier = bench.item(earlierId);
  const [item] = leases.isLoaded ? bench.open(queue) : [];
  const finished = (stored: string[]) =>
    bench.history(stored).filter(({ assignment }) => assignment.queue === queue);

  async function goBack() {
    // With no connection, this browser's own answers are still there to go back through.
    const rows = finished(await loadAnswers(session).catch(() => []));
    const previous = rows[rows.findIndex(({ id }) => id === earlierId) + 1];
    if (!previous) throw new Error("You have no earlier answer here.");
    setEarlierId(previous.id);
  }
  const back = (
    <KeyButton class="quiet" keys={["<"]} onPress={() => lookBack.run(goBack)}>
      {!earlier && finished([])[0]?.status === "skipped" ? "Undo skip" : "Previous"}
    </KeyButton>
  );
  function goOn() {
    setEarlierId("");
    if (lookBack.error) lookBack.run(async () => {});
  }

  function content() {
    if (earlier)
      return <Correction session={session} item={earlier} onClose={goOn} actions={back} />;
    if (item) return <Task session={session} item={item} actions={back} onDone={goOn} />;
    return (
      <>
        <Idle page={page} queue={queue} leases={leases} />
        {leases.isLoaded && <div class="row">{back}</div>}
      </>
    );
  }

  return (
    <>
      <QueueHeader page={page} queue={queue}>
        {earlier && <CorrectionBadge item={earlier} />}
      </QueueHeader>
      <Refused page={page} onEdit={(id) => setEarlierId(id === item?.id ? "" : id)} />
      <Notice>{lookBack.error}</Notice>
      {content()}
      <GuidelinesNews page={page} item={item} />
    </>
  );
}
