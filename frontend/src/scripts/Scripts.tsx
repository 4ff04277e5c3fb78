import { queryString } from "../shared/api";
import type { FilmListJson, ScriptsJson } from "../shared/api-types";
import { count, number } from "../shared/format";
import { useLoad } from "../shared/hooks";
import { useQuery } from "../shared/router";
import type { Job, PageProps } from "../shared/types";
import { Empty, Loaded, PageHeader, Pager } from "../shared/ui";
import { Import, isLive } from "./Import";
import { FilmTable, ScriptTable } from "./Tables";
import { SPLITS } from "./types";
import { Upload } from "./Upload";
import "./scripts.css";

export default function Scripts({ project: { slug } }: PageProps) {
  const base = `/api/projects/${slug}`;
  const [{ show, search = "", page: asked }, change] = useQuery();
  const page = Math.max(Number.parseInt(asked ?? "", 10) || 1, 1);
  const path = show === "films" ? "scripts/films" : "scripts";
  const listing = useLoad<ScriptsJson | FilmListJson>(
    `${base}/${path}${queryString({ page, search })}`,
  );
  const jobs = useLoad<Job[]>(`${base}/jobs?kind=import`);
  const imports = jobs.data?.filter((job, index) => index === 0 || isLive(job)) ?? [];
  const tab = (name: string, value: string) => (
    <button
      type="button"
      aria-pressed={(show ?? "") === value}
      onClick={() => change({ show: value, page: "" })}
    >
      {name}
    </button>
  );

  return (
    <>
      <PageHeader
        title="Scripts"
        about="Each script is read into scenes and sentences, and its action is screened."
      />
      <Upload base={base} onStart={jobs.reload} />
      {imports.map((job) => (
        <Import key={job.id} slug={slug} job={job} onChange={listing.reload} />
      ))}
      <Loaded of={listing}>
        {(list) => (
          <>
            <div class="row">
              {tab("Scripts", "")}
              {tab("Films", "films")}
              <span class="muted grow">
                {count(list.total, "films" in list ? "film" : "file")}
                {"films" in list &&
                  !search &&
                  `: ${SPLITS.map((name) => `${number(list.splits[name] ?? 0)} ${name}`).join(", ")}`}
              </span>
              <input
                type="search"
                aria-label="Search by title, genre or file"
                placeholder="Title, genre or file"
                maxLength={200}
                value={search}
                onInput={(event) => change({ search: event.currentTarget.value, page: "" })}
              />
            </div>
            {list.total === 0 ? (
              <Empty title={search ? "Nothing matches" : "No scripts yet"}>
                <p>{search ? "Try fewer letters." : "Drop a screenplay on this page to begin."}</p>
              </Empty>
            ) : (
              <div class="card flush">
                {"films" in list ? (
                  <FilmTable slug={slug} films={list.films} onChange={listing.reload} />
                ) : (
                  <ScriptTable slug={slug} scripts={list.scripts} onChange={listing.reload} />
                )}
              </div>
            )}
            <Pager
              page={Math.min(page, list.pages)}
              pages={list.pages}
              onPage={(page) => change({ page })}
            />
          </>
        )}
      </Loaded>
    </>
  );
}
