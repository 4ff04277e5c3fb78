import { api, apiOf } from "../shared/api";
import type { SetupJson } from "../shared/api-types";
import { count, percent } from "../shared/format";
import { Choice } from "../shared/forms";
import { useAction, useLoad } from "../shared/hooks";
import type { Project } from "../shared/types";
import { Empty, Loaded, Notice } from "../shared/ui";
import { Table } from "./Table";

const MARKS = [0, 0.6, 0.7, 0.8, 0.9, 1];

export function PracticeSetup({ project }: { project: Project }) {
  const url = `${apiOf(project)}/practice`;
  const setup = useLoad<SetupJson>(`${url}/setup`);
  const action = useAction();
  const act = (work: () => Promise<unknown>) => action.run(() => work().finally(setup.reload));
  const button = (name: string, work: () => Promise<unknown>) => (
    <button type="button" class="small" disabled={action.busy} onClick={() => act(work)}>
      {name}
    </button>
  );
  const pick = <a href={`/p/${project.slug}/sentences?stage=accepted`}>Pick accepted sentences</a>;
  return (
    <Loaded of={setup}>
      {({ pass_mark: mark, sentences, people }) =>
        sentences.length ? (
          <>
            <div class="card row end">
              <Choice
                label="New people must pass"
                value={String(mark)}
                options={[...new Set([...MARKS, mark])].map((each) => [
                  each,
                  each ? `With ${percent(each)} or more` : "No",
                ])}
                onChange={(value) => act(() => api.patch(`${url}/setup`, { pass_mark: value }))}
              />
              <p class="muted small grow">
                The score is the mean over someone's last ten tries. Admins, and people who have
                annotated already, need no pass.
              </p>
            </div>
            <Notice kind="error">{action.error}</Notice>
            {people.length > 0 && (
              <Table
                title="People"
                head={["Name", "Latest tries", "Score", "May label"]}
                rows={people.map(({ id, name, must_practise: waiting, ...standing }) => [
                  name,
                  `${standing.answered} of ${standing.needed}`,
                  percent(standing.score),
                  <span key={id} class="row">
                    {waiting ? "Not yet" : "Yes"}
                    {mark > 0 &&
                      button(waiting ? "Let in" : "Require again", () =>
                        api.put(`${url}/people/${id}`, { passed: waiting }),
                      )}
                  </span>,
                ])}
              />
            )}
            <section class="card flush">
              <div class="browse-bar">
                <h2 class="grow">{count(sentences.length, "practice sentence")}</h2>
                {pick}
              </div>
              <ul class="browse-list">
                {sentences.map(({ id, text, usable }) => (
                  <li key={id}>
                    <a
                      class="browse-text grow"
                      href={`/p/${project.slug}/sentences/${id}`}
                      dir="auto"
                    >
                      {text}
                    </a>
                    {!usable && <span class="badge warn">not in use</span>}
                    {button("Remove", () => api.delete(`${url}/sentences/${id}`))}
                  </li>
                ))}
              </ul>
            </section>
          </>
        ) : (
          <Empty title="No practice sentences yet">
            <p>
              New people can train on accepted sentences and see the right answer at once. Select
              ten or more, and choose “Use for practice”.
            </p>
            {pick}
          </Empty>
        )
      }
    </Loaded>
  );
}
