import { EditFilm } from "../scripts/Actions";
import { SplitBadge } from "../scripts/ScriptTable";
import { SPLITS } from "../scripts/types";
import { apiOf, queryString } from "../shared/api";
import type { FilmsJson } from "../shared/api-types";
import { number } from "../shared/format";
import { SearchBox } from "../shared/forms";
import { useLoad } from "../shared/hooks";
import { useQuery } from "../shared/router";
import type { PageProps } from "../shared/types";
import { Empty, Head, Loaded, PageHeader, Pager } from "../shared/ui";
import { Priority, usePriorities } from "./Priority";
import { Sheet } from "./Sheet";

export default function Films({ project }: PageProps) {
  const [query, setQuery] = useQuery();
  const load = useLoad<FilmsJson>(`${apiOf(project)}/films${queryString(query)}`);
  const priorities = usePriorities(project);
  const none = load.data?.total === 0 && !load.loading && !query.q;
  return (
    <>
      <PageHeader
        title="Films"
        about="Read a film with its events in place, or choose its split, when it is labelled and by whom."
      >
        {!none && <Sheet project={project} />}
      </PageHeader>
      {!none && (
        <div class="row spread">
          <span class="muted">
            {load.data &&
              `Films by split: ${SPLITS.map((name) => `${number(load.data?.splits[name] ?? 0)} ${name}`).join(", ")}`}
          </span>
          <SearchBox
            value={query.q}
            hint="Title, genre or split"
            onSearch={(q) => setQuery({ q, page: null })}
          />
        </div>
      )}
      <Loaded of={load}>
        {({ films, pages }) =>
          films.length ? (
            <>
              <div class="card flush">
                <table class="stacks">
                  <Head
                    names={["Title", "Genre", "Split"]}
                    figures={["Sentences", "Waiting", "Accepted"]}
                    after={["Priority"]}
                    actions
                  />
                  <tbody>
                    {films.map((film) => (
                      <tr key={film.id}>
                        <th scope="row">
                          <a href={`/p/${project.slug}/films/${film.id}`} dir="auto">
                            {film.title}
                          </a>
                        </th>
                        <td>{film.genre}</td>
                        <td>
                          <SplitBadge film={film} />
                        </td>
                        <td class="num" data-name="Sentences">
                          {number(film.sentences)}
                        </td>
                        <td class="num" data-name="Waiting">
                          {number(film.waiting)}
                        </td>
                        <td class="num" data-name="Accepted">
                          {number(film.accepted)}
                        </td>
                        <td>
                          <Priority {...{ project, film, priorities }} />
                        </td>
                        <td class="num">
                          <EditFilm
                            base={apiOf(project)}
                            small
                            film={film}
                            onChange={load.reload}
                          />
                        </td>
                      </tr>
                    ))}
                  </tbody>
                </table>
              </div>
              <Pager
                page={Number(query.page ?? 1)}
                pages={pages}
                onPage={(page) => setQuery({ page })}
              />
            </>
          ) : (
            <Empty title={none ? "No films yet" : "No film matches"}>
              <a href={`/p/${project.slug}/scripts`}>Upload a script</a>
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
