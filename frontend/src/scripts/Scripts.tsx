import { apiOf, queryString } from "../shared/api";
import type { ScriptsJson } from "../shared/api-types";
import { count } from "../shared/format";
import { SearchBox } from "../shared/forms";
import { useLoad } from "../shared/hooks";
import { isUnderWay } from "../shared/JobProgress";
import { useQuery } from "../shared/router";
import type { Job, PageProps } from "../shared/types";
import { Empty, Loaded, PageHeader, Pager } from "../shared/ui";
import { Import } from "./Import";
import { ScriptTable } from "./ScriptTable";
import { Upload } from "./Upload";
import "./scripts.css";

export default function Scripts({ project }: PageProps) {
  const [base, { slug }] = [apiOf(project), project];
  const [{ search = "", page: asked }, change] = useQuery();
  const page = Math.max(Number.parseInt(asked ?? "", 10) || 1, 1);
  const listing = useLoad<ScriptsJson>(`${base}/scripts${queryString({ page, search })}`);
  const jobs = useLoad<Job[]>(`${base}/jobs?kind=import`);
  const imports = jobs.data?.filter((job, index) => index === 0 || isUnderWay(job)) ?? [];

  return (
    <>
      <PageHeader
        title="Scripts"
        about="Each script is cut into scenes and sentences, and templates pick those to label."
      />
      <Upload base={base} onStart={jobs.reload} />
      {imports.map((job) => (
        <Import key={job.id} slug={slug} job={job} onChange={listing.reload} />
      ))}
      <Loaded of={listing}>
        {({ scripts, total, pages }) => (
          <>
            {(total > 0 || search || listing.loading) && (
              <div class="row spread">
                <span class="muted">{count(total, "file")}</span>
                <SearchBox
                  value={search}
                  hint="Title, genre or file"
                  onSearch={(search) => change({ search, page: "" })}
                />
              </div>
            )}
            {total === 0 ? (
              <Empty title={search ? "Nothing matches" : "No scripts yet"}>
                <p>{search ? "Try fewer letters." : "Drop a screenplay on this page to begin."}</p>
              </Empty>
            ) : (
              <div class="card flush">
                <ScriptTable slug={slug} scripts={scripts} onChange={listing.reload} />
              </div>
            )}
            <Pager page={Math.min(page, pages)} pages={pages} onPage={(page) => change({ page })} />
          </>
        )}
      </Loaded>
    </>
  );
}
