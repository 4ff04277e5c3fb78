import { queryString } from "../shared/api";
import type { FilmsJson } from "../shared/api-types";
import { number } from "../shared/format";
import { useLoad } from "../shared/hooks";
import { useQuery } from "../shared/router";
import type { PageProps } from "../shared/types";
import { Empty, Loaded, PageHeader, Pager } from "../shared/ui";
import { Priority, usePriorities } from "./Priority";
import { apiOf, SearchBox } from "./parts";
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
        about="Read a film with its events in place, or choose when it is labelled and by whom."
      >
        {!none && <Sheet project={project} />}
      </PageHeader>
      {!none && (
        <SearchBox
          value={query.q}
          hint="Title or genre"
          onSearch={(q) => setQuery({ q, page: null })}
        />
      )}
      <Loaded of={load}>
        {({ films, pages }) =>
          films.length ? (
            <>
              <div class="card flush">
                <table>
                  <thead>
                    <tr>
                      <th>Title</th>
                      <th>Genre</th>
                      <th>Split</th>
                      <th class="num">Sentences</th>
                      <th class="num">Waiting</th>
                      <th class="num">Accepted</th>
                      <th>Priority</th>
                    </tr>
                  </thead>
                  <tbody>
                    {films.map((film) => (
                      <tr key={film.id}>
                        <th scope="row">
                          <a href={`/p/${project.slug}/films/${film.id}`} dir="auto">
                            {film.title}
                          </a>
                        </th>
                        <td>{film.genre}</td>
                        <td>{film.split}</td>
                        <td class="num">{number(film.sentences)}</td>
                        <td class="num">{number(film.waiting)}</td>
                        <td class="num">{number(film.accepted)}</td>
                        <td>
                          <Priority {...{ project, film, priorities }} />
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
