import { useState } from "preact/hooks";
import { StartPilot } from "../quality/pilots/Pilots";
import { api, apiOf, type Query, queryString } from "../shared/api";
import type { ChoicesJson, NamedJson, ResultsJson } from "../shared/api-types";
import { count } from "../shared/format";
import { Ask, Choice, named, SearchBox } from "../shared/forms";
import { useLoad } from "../shared/hooks";
import { Marked } from "../shared/Marked";
import { useQuery } from "../shared/router";
import type { PageProps } from "../shared/types";
import { Empty, Loaded, Notice, PageHeader, Pager } from "../shared/ui";
import { Picker, SendBack } from "./actions";
import { SentenceLink, STAGES } from "./parts";

const byId = (rows: NamedJson[] = []) => rows.map(({ id, name }): [number, string] => [id, name]);

// No type has a blank name.
const NO_EVENT = " ";
const LABELLED = "labelled";

export default function Sentences({ project }: PageProps) {
  const base = apiOf(project);
  const [query, setQuery] = useQuery();
  const found = useLoad<ResultsJson>(`${base}/sentences${queryString(query)}`);
  const choices = useLoad<ChoicesJson>(`${base}/sentences/choices`).data;
  const [outcome, setOutcome] = useState("");
  const narrow = (changes: Query) => setQuery({ ...changes, page: null });
  const filter = (name: string) => ({
    any: "Any",
    value: query[name],
    onChange: (value: string) => narrow({ [name]: value }),
  });
  const { event_types: types, roles } = project.schema;
  const narrowed = Object.keys(query).length > 0;

  function actions(sentences: number[], clear: () => void) {
    const onDone = (said: string) => {
      setOutcome(said);
      clear();
      return found.reload();
    };
    const mark = () => api.post(`${base}/practice/sentences`, { sentences });
    return (
      <>
        <Ask
          label="Use for practice"
          title="Use for practice"
          act={() => mark().then(() => onDone(`${count(sentences.length, "sentence")} marked.`))}
        >
          <p>New people will train on these, with the accepted label as the right answer.</p>
        </Ask>
        <StartPilot {...{ project, sentences }} />
        <SendBack {...{ project, sentences, onDone }} />
      </>
    );
  }

  return (
    <>
      <PageHeader title="Sentences" about="Search the project. Open a sentence for its history.">
        {narrowed && <a href={`/p/${project.slug}/sentences`}>Clear the search</a>}
      </PageHeader>
      <SearchBox
        value={query.q}
        hint={'Words, "a phrase", or an imported id'}
        onSearch={(q) => narrow({ q })}
      />
      <div class="browse-filters">
        <Choice label="Film" options={byId(choices?.films)} {...filter("film")} />
        <Choice
          label="Stage"
          any="Any"
          value={query.labelled ? LABELLED : query.stage}
          options={[
            ...Object.entries(STAGES).map(([stage, [name]]): [string, string] => [stage, name]),
            [LABELLED, "Any, with an accepted label"],
          ]}
          onChange={(stage) =>
            narrow({ stage: stage !== LABELLED && stage, labelled: stage === LABELLED })
          }
        />
        <Choice
          label="Type"
          any="Any"
          value={query.no_event ? NO_EVENT : query.type}
          options={[...named(Object.keys(types)), [NO_EVENT, "(no event)"]]}
          onChange={(type) => narrow({ type: type.trim() && type, no_event: type === NO_EVENT })}
        />
        <Choice label="Role" options={named(Object.keys(roles))} {...filter("role")} />
        <Choice label="Answered by" options={byId(choices?.people)} {...filter("person")} />
      </div>
      <Notice kind="ok">{outcome}</Notice>
      <Loaded of={found}>
        {({ sentences, total, pages }) =>
          sentences.length ? (
            <>
              <Picker
                rows={sentences}
                summary={count(total, "sentence")}
                actions={actions}
                cell={(row) => (
                  <SentenceLink project={project} row={row}>
                    <Marked project={project} text={row.text} events={row.events ?? []} />{" "}
                    {row.events?.length === 0 && <span class="badge">no event</span>}
                    {row.sealed && <span class="badge">label sealed</span>}
                  </SentenceLink>
                )}
              />
              <Pager
                page={Number(query.page ?? 1)}
                pages={pages}
                onPage={(page) => [setQuery({ page }), scrollTo(0, 0)]}
              />
            </>
          ) : narrowed ? (
            <Empty title="No sentence matches">
              <p>
                Type and role look at accepted labels. They and “Answered by” leave out sentences
                that you may still have to annotate blind.
              </p>
            </Empty>
          ) : (
            <Empty title="No sentences yet">
              <a href={`/p/${project.slug}/scripts`}>Upload a script</a>
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
