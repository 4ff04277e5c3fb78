import { Questions } from "../guidance/Questions";
import { PilotNotice } from "../quality/pilots/PilotNotice";
import { count, number } from "../shared/format";
import type { PageProps } from "../shared/types";
import { Empty, Loaded, PageHeader } from "../shared/ui";
import { LinkRow } from "./linking/LinkRow";
import { NeverAnnotate } from "./NeverAnnotate";
import { QueueRow, whyIdle } from "./QueueRow";
import { PractiseFirst, QUEUES, useQueues } from "./queues";
import type { Queue, Queues } from "./types";
import { Refused, SaveState } from "./Unsent";

// Finishing a sentence that others have begun comes before starting new ones.
const URGENCY: Queue[] = ["adjudicate", "annotate", "filter", "audit"];

export default function Work(page: PageProps) {
  const queues = useQueues(page, 15_000);
  const today =
    queues.data && ` You have answered ${count(queues.data.answered_today, "sentence")} today.`;
  return (
    <>
      <PageHeader title="My work" about={`Hello, ${page.me.name}.${today ?? ""}`}>
        <SaveState page={page} />
      </PageHeader>
      <Refused page={page} />
      <PilotNotice page={page} />
      <Loaded of={queues}>{(data) => <Stages page={page} data={data} />}</Loaded>
      <Questions project={page.project} />
      <p class="muted">
        New here? Read the <a href={`/p/${page.project.slug}/guidelines`}>guidelines</a> first. You
        can correct <a href={`/p/${page.project.slug}/answers`}>your answers</a> and see where they
        were overruled.
      </p>
      <NeverAnnotate project={page.project} onDone={queues.reload} />
    </>
  );
}

function Stages({ page, data }: { page: PageProps; data: Queues }) {
  const { project } = page;
  const base = `/p/${project.slug}`;
  if (data.must_practise) return <PractiseFirst slug={project.slug} />;
  if (!project.link_queue && !URGENCY.some((queue) => data[queue].pending)) {
    return (
      <Empty title="No sentence is waiting">
        <p>
          Work appears here once {project.role === "admin" ? "you upload" : "an admin uploads"} a
          script.
        </p>
        {project.role === "admin" && (
          <a class="button primary" href={`${base}/scripts`}>
            Upload a script
          </a>
        )}
      </Empty>
    );
  }
  const first = URGENCY.find((queue) => data[queue].available);
  return (
    <div class="card work-stages">
      {(Object.keys(QUEUES) as Queue[]).map((queue) => {
        const { available, pending } = data[queue];
        return (
          <QueueRow
            key={queue}
            {...QUEUES[queue]}
            count={number(pending)}
            unit="at this stage"
            href={available ? `${base}/${queue}` : undefined}
            idle={whyIdle(pending)}
            isNext={queue === first}
          />
        );
      })}
      {project.link_queue && <LinkRow page={page} />}
    </div>
  );
}
