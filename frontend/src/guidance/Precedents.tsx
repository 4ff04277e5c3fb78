import { api, apiOf, queryString } from "../shared/api";
import type { PrecedentsJson } from "../shared/api-types";
import { ago, count } from "../shared/format";
import { Ask, Choice, named, SearchBox } from "../shared/forms";
import { useLoad } from "../shared/hooks";
import { useQuery } from "../shared/router";
import type { PageProps } from "../shared/types";
import { Empty, Loaded, PageHeader, Pager } from "../shared/ui";
import { Case, MakePrecedent, maySetPrecedents } from "./Case";

export default function Precedents({ project }: PageProps) {
  const [{ q, type, page: asked }, setQuery] = useQuery();
  const page = Number(asked) || 1;
  const base = `${apiOf(project)}/precedents`;
  const load = useLoad<PrecedentsJson>(base + queryString({ q, type, page }));
  const { reload } = load;

  const remove = (id: number) => (
    <Ask
      label="Remove"
      title="Remove this precedent"
      class="quiet"
      act={() => api.delete(`${base}/${id}`).then(reload)}
    >
      <p>Its note is deleted. The sentence keeps its label.</p>
    </Ask>
  );

  const list = ({ precedents }: PrecedentsJson) => (
    <ul class="card flush browse-list guide-list" aria-label="Precedents">
      {precedents.map((each) => (
        <li key={each.id}>
          <div class="stack tight grow">
            <Case project={project} precedent={each} />
            <p class="muted small">
              <bdi>{each.film}</bdi> · {each.person}, {ago(each.at)}
            </p>
          </div>
          {maySetPrecedents(project) && (
            <div class="row">
              <MakePrecedent
                project={project}
                sentence={each.id}
                note={each.note}
                revision={each.revision}
                onDone={reload}
                onRefused={reload}
              />
              {remove(each.id)}
            </div>
          )}
        </li>
      ))}
    </ul>
  );

  const none =
    q || type ? (
      <Empty title="No precedent matches">
        <p>Try fewer words, or flag the sentence to ask an admin.</p>
      </Empty>
    ) : (
      <Empty title="There are no precedents yet">
        <p>
          {maySetPrecedents(project)
            ? "Choose “Make a precedent” beside a decision in My answers. Admins also find it on an accepted sentence's page."
            : "When you are unsure of a sentence, flag it. An admin can make the answer a precedent."}
        </p>
      </Empty>
    );

  return (
    <>
      <PageHeader title="Precedents" about="Settled cases that show how the guidelines apply." />
      <div class="row end guide-search">
        <SearchBox
          value={q}
          hint="A word in any form, from the sentence or the note"
          onSearch={(q) => setQuery({ q, page: "" })}
        />
        <Choice
          label="Event type"
          any="Any"
          value={type}
          options={named(Object.keys(project.schema.event_types))}
          onChange={(type) => setQuery({ type, page: "" })}
        />
      </div>
      <Loaded of={load}>
        {(data) => (
          <>
            {data.total ? list(data) : none}
            <Pager page={page} pages={data.pages} onPage={(page) => setQuery({ page })} />
            {data.withheld.length > 0 && (
              <details>
                <summary>
                  {count(data.withheld.length, "precedent is", "precedents are")} withheld
                </summary>
                <p class="muted">
                  Nobody sees a precedent while its sentence is sent back or archived, or while a
                  dev or test film has its text.
                </p>
                <ul class="card flush browse-list">
                  {data.withheld.map(({ id, text }) => (
                    <li key={id}>
                      <bdi class="grow">{text}</bdi>
                      {remove(id)}
                    </li>
                  ))}
                </ul>
              </details>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
