import { Editor, useEditor } from "../../editor/Editor";
import { bare } from "../../editor/spans";
import { PageNews } from "../../guidance/News";
import { apiOf } from "../../shared/api";
import type { PilotTaskJson, PilotWorkJson } from "../../shared/api-types";
import { count, number } from "../../shared/format";
import { useLoad } from "../../shared/hooks";
import type { PageProps, Project, SceneEvent } from "../../shared/types";
import { Empty, Loaded, Notice, PageHeader } from "../../shared/ui";
import { type Marks, newMarks, translateMarks } from "../../work/store/records";
import { useStopwatch } from "../../work/useStopwatch";
import { type Answers, useAnswers } from "./useAnswers";

export default function Pilot(page: PageProps) {
  const { project } = page;
  const load = useLoad<PilotWorkJson>(`${apiOf(project)}/pilots/work`, 30_000);
  const answers = useAnswers(page, load.reload);
  if (!load.data) return <Loaded of={load}>{() => null}</Loaded>;
  const { sentences, waiting } = load.data;
  const open = sentences.filter(({ id }) => !answers.answered.has(id));
  const left = waiting - (sentences.length - open.length);
  const [sentence] = open;
  return (
    <>
      <PageHeader title="Pilot" about={sentence?.pilot}>
        {answers.trouble && answers.unsent > 0 && (
          <span class="badge warn" role="status" title={answers.trouble}>
            {count(answers.unsent, "answer")} kept here, to be sent
          </span>
        )}
        {left > 0 && <span class="badge info">{number(left)} left</span>}
      </PageHeader>
      <PageNews page={page} isBegun={() => Boolean(sentence && answers.get(sentence.id))} />
      {answers.refused.map(({ id, text, refusal }) => (
        <Notice key={id} kind="warn">
          Your answer to “<bdi>{text}</bdi>” was not saved. {refusal}{" "}
          <button type="button" class="link" onClick={() => answers.forget(id)}>
            Dismiss
          </button>
        </Notice>
      ))}
      {sentence ? (
        <Label key={sentence.id} {...{ project, sentence, answers }} />
      ) : left ? (
        <Loaded of={load}>{() => <p class="loading">Loading…</p>}</Loaded>
      ) : (
        <Empty title="No pilot is waiting for you">
          <p>
            In a pilot everyone labels the same sentences, to find where the guidelines are unclear.
          </p>
          {project.role === "admin" ? (
            <a href={`/p/${project.slug}/quality?tab=pilots`}>Start a pilot, or see its results</a>
          ) : (
            <a href={`/p/${project.slug}/work`}>Go to your work</a>
          )}
        </Empty>
      )}
    </>
  );
}

function Label(props: { project: Project; sentence: PilotTaskJson; answers: Answers }) {
  const { project, sentence, answers } = props;
  const { id, text, words } = sentence;
  const lap = useStopwatch();
  const marks = () =>
    translateMarks(answers.get(id)?.marks ?? newMarks([], project.schema_version), project);
  function save(changes: Partial<Marks>, events?: SceneEvent[]) {
    if (answers.answered.has(id)) return;
    const old = marks();
    answers.keep({ id, text, events, marks: { ...old, ...changes, seconds: old.seconds + lap() } });
    if (events) answers.send();
  }
  const editor = useEditor({ project, text, words }, marks().state, (state) => save({ state }));
  return (
    <Editor editor={editor} context={sentence} onSubmit={(events) => save({}, bare(events))}>
      <Notice kind="error">{answers.get(id)?.refusal}</Notice>
    </Editor>
  );
}
