import "./quality.css";
import { useState } from "preact/hooks";
import { Editor, useEditor } from "../editor/Editor";
import { KeyButton, useFocusHome } from "../editor/keys";
import { bare } from "../editor/spans";
import type { State } from "../editor/state";
import { PageNews } from "../guidance/News";
import { api, apiOf } from "../shared/api";
import type { ExerciseJson, FeedbackJson, PracticeJson } from "../shared/api-types";
import { count, percent } from "../shared/format";
import { useAction, useLoad } from "../shared/hooks";
import { EventList, Marked } from "../shared/Marked";
import type { PageProps, Project, SceneEvent } from "../shared/types";
import { Empty, Loaded, Notice, PageHeader } from "../shared/ui";
import { LocalStore } from "../work/storage";
import { type Marks, newMarks, translateMarks } from "../work/store/records";
import { useStopwatch } from "../work/useStopwatch";

type Feedback = FeedbackJson & { given: SceneEvent[] };

/** The marks on the practice sentence, which outlast a reload. */
const draftsOf = (page: PageProps) => new LocalStore<Marks & { text: string }>(page, "practice");

export default function Practice(page: PageProps) {
  const { project } = page;
  const url = `${apiOf(project)}/practice`;
  const load = useLoad<PracticeJson>(url);
  const [feedback, setFeedback] = useState<Feedback>();
  const action = useAction();
  if (!load.data) return <Loaded of={load}>{() => null}</Loaded>;
  const { sentence, pass_mark: mark } = load.data;
  const {
    answered,
    needed,
    score,
    must_practise: barred,
  } = feedback?.standing ?? load.data.standing;

  async function check(given: SceneEvent[], seconds: number) {
    const answer = await api.post<FeedbackJson>(url, {
      sentence: sentence?.id,
      events: bare(given),
      seconds,
    });
    draftsOf(page).remove(String(sentence?.id));
    setFeedback({ ...answer, given });
  }

  return (
    <>
      <PageHeader
        title="Practice"
        about={
          barred ? (
            `Reach ${percent(mark)} over ${needed} sentences in a row to start labelling.`
          ) : (
            <>
              {mark ? <span class="badge ok">You have passed</span> : "This is only practice."}{" "}
              <a href={`/p/${project.slug}/work`}>Go to your work</a>
            </>
          )
        }
      >
        {answered > 0 && (
          <span class="badge info">
            {percent(score)} over {count(answered, "try", "tries")}
          </span>
        )}
      </PageHeader>
      <PageNews page={page} isBegun={() => Boolean(draftsOf(page).get(String(sentence?.id)))} />
      <Notice kind="error">{action.error || load.error}</Notice>
      {!sentence ? (
        <Empty title="No practice sentences yet">
          {project.role === "admin" ? (
            <a href={`/p/${project.slug}/quality?tab=practice`}>Set up practice</a>
          ) : (
            <p>Ask an admin to pick some.</p>
          )}
        </Empty>
      ) : feedback ? (
        <Result
          {...{ project, feedback, text: sentence.text }}
          onNext={() => load.reload().then(() => setFeedback(undefined))}
        />
      ) : (
        <Try
          key={sentence.id}
          {...{ page, sentence }}
          onSubmit={(events, seconds) => action.busy || action.run(() => check(events, seconds))}
        />
      )}
    </>
  );
}

function Try(props: {
  page: PageProps;
  sentence: ExerciseJson;
  onSubmit: (events: SceneEvent[], seconds: number) => void;
}) {
  const { page, sentence, onSubmit } = props;
  const { project } = page;
  const { id, text, words } = sentence;
  const [marks, setMarks] = useState(() => {
    const kept = draftsOf(page).get(String(id));
    return kept?.text === text ? kept : newMarks([], project.schema_version);
  });
  const today = translateMarks(marks, project);
  const lap = useStopwatch();
  function save(state: State) {
    const next = { ...today, state, seconds: today.seconds + lap() };
    draftsOf(page).set(String(id), { ...next, text });
    setMarks(next);
    return next;
  }
  const editor = useEditor({ project, text, words }, today.state, save);
  const submit = (events: SceneEvent[]) => onSubmit(events, save(today.state).seconds);
  return <Editor editor={editor} context={sentence} onSubmit={submit} submitLabel="Check" />;
}

function Result(props: { project: Project; text: string; feedback: Feedback; onNext: () => void }) {
  const { project, text, feedback } = props;
  const answer = (title: string, events: SceneEvent[]) => (
    <section class="card stack">
      <h2>{title}</h2>
      <p class="browse-large" dir="auto">
        <Marked project={project} text={text} events={events} />
      </p>
      <EventList project={project} text={text} events={events} />
    </section>
  );
  const wrong = feedback.differences.length > 0;
  return (
    <div class="stack quality-result" {...useFocusHome<HTMLDivElement>()}>
      <Notice kind={wrong ? "warn" : "ok"}>
        <strong>{wrong ? `Not quite: ${percent(feedback.score)}.` : "Right."}</strong>
        {feedback.differences.map((difference) => (
          <p key={difference}>{difference}</p>
        ))}
      </Notice>
      {answer("The right answer", feedback.right)}
      <Notice>{feedback.note}</Notice>
      {wrong && answer("Your answer", feedback.given)}
      <div>
        <KeyButton class="primary" keys={["Enter"]} onPress={props.onNext}>
          Next
        </KeyButton>
      </div>
    </div>
  );
}
