import "./datasets.css";
import { apiOf } from "../shared/api";
import type { DatasetsJson } from "../shared/api-types";
import { count } from "../shared/format";
import { useLoad } from "../shared/hooks";
import type { PageProps } from "../shared/types";
import { Loaded, PageHeader } from "../shared/ui";
import { Export } from "./Export";
import { Import } from "./Import";
import { Releases } from "./Releases";

export default function Datasets({ project, reloadProject }: PageProps) {
  const base = apiOf(project);
  const overview = useLoad<DatasetsJson>(`${base}/datasets`);
  return (
    <>
      <PageHeader title="Datasets" about="Take labels out, freeze them, or bring them in." />
      <Loaded of={overview}>
        {(data) => (
          <>
            <section class="card stack" aria-labelledby="datasets-export">
              <h2 id="datasets-export">Export</h2>
              {data.accepted ? (
                <>
                  <p class="muted">
                    {count(data.accepted, "accepted label")}, as they stand now, split by split.
                  </p>
                  <Export base={base} url={`${base}/exports`} formats={data.export_formats} />
                </>
              ) : (
                <p class="muted">
                  No label is accepted yet. <a href={`/p/${project.slug}/work`}>Label sentences</a>,
                  or import labels below.
                </p>
              )}
            </section>
            <Releases base={base} project={project} overview={data} />
            <Import
              base={base}
              project={project}
              formats={data.import_formats}
              onImported={overview.reload}
              onSchemaChanged={reloadProject}
            />
          </>
        )}
      </Loaded>
    </>
  );
}
