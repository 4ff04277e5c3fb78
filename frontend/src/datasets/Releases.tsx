import { useState } from "preact/hooks";
import { Prose } from "../editor/Prose";
import { SPLITS } from "../scripts/types";
import { api } from "../shared/api";
import type { CardJson, DatasetsJson, ReleaseJson } from "../shared/api-types";
import { dateTime, number } from "../shared/format";
import { useAction, useLoad } from "../shared/hooks";
import { JobProgress } from "../shared/JobProgress";
import type { Job, Project } from "../shared/types";
import { Dialog, Head, Loaded, Notice } from "../shared/ui";
import { Compare } from "./Compare";
import { Export } from "./Export";

interface Props {
  base: string;
  project: Project;
  overview: DatasetsJson;
}

export function Releases({ base, project, overview }: Props) {
  const releases = useLoad<ReleaseJson[]>(`${base}/releases`);
  const [open, setOpen] = useState<{ dialog: "card" | "convert" | "compare"; name?: string }>();
  const close = () => setOpen(undefined);
  const url = `${base}/releases/${open?.name}`;
  return (
    <section class="card stack" aria-labelledby="datasets-releases">
      <div class="row spread">
        <h2 id="datasets-releases">Releases</h2>
        {releases.data?.[1] && (
          <button type="button" class="small" onClick={() => setOpen({ dialog: "compare" })}>
            Compare two
          </button>
        )}
      </div>
      <p class="muted">
        A release holds the splits, schema, guidelines, checksums and a dataset card. Its bytes
        never change.
      </p>
      {overview.accepted > 0 && <Freeze base={base} onFrozen={releases.reload} />}
      <Loaded of={releases}>
        {(list) =>
          list.length > 0 && (
            <div class="datasets-scroll">
              <table>
                <Head names={["Release", "Frozen"]} figures={SPLITS} actions />
                <tbody>
                  {list.map((release) => (
                    <Row
                      key={release.name}
                      base={base}
                      release={release}
                      onOpen={(dialog) => setOpen({ dialog, name: release.name })}
                    />
                  ))}
                </tbody>
              </table>
            </div>
          )
        }
      </Loaded>
      {open?.dialog === "card" && (
        <Dialog title="Dataset card" onClose={close} wide>
          <Card url={`${url}/card`} />
        </Dialog>
      )}
      {open?.dialog === "convert" && (
        <Dialog title={`${open.name} in another format`} onClose={close}>
          <Export base={base} url={`${url}/exports`} formats={overview.export_formats} />
        </Dialog>
      )}
      {open?.dialog === "compare" && (
        <Dialog title="Compare releases" onClose={close} wide>
          <Compare base={base} project={project} releases={releases.data ?? []} />
        </Dialog>
      )}
    </section>
  );
}

function Row(props: {
  base: string;
  release: ReleaseJson;
  onOpen: (what: "card" | "convert") => void;
}) {
  const { base, release, onOpen } = props;
  return (
    <tr>
      <th scope="row">
        {release.name} {release.answers && <span class="badge">with answers</span>}{" "}
        {!release.text && <span class="badge">no text</span>}
        <div class="muted small" title={release.sha256}>
          SHA-256 {release.sha256.slice(0, 12)}…
        </div>
      </th>
      <td>{dateTime(release.created_at)}</td>
      {SPLITS.map((split) => (
        <td key={split} class="num">
          {number(release.counts[split]?.sentences ?? 0)}
        </td>
      ))}
      <td>
        <div class="row datasets-actions">
          {release.text && (
            <button type="button" class="quiet small" onClick={() => onOpen("convert")}>
              Other formats
            </button>
          )}
          <button type="button" class="quiet small" onClick={() => onOpen("card")}>
            Card
          </button>
          <a class="button small" href={`${base}/releases/${release.name}/download`} download>
            Download
          </a>
        </div>
      </td>
    </tr>
  );
}

function Freeze({ base, onFrozen }: { base: string; onFrozen: () => Promise<void> }) {
  const [job, setJob] = useState<Job>();
  const start = useAction();
  const ended = (job: Job) => onFrozen().then(() => setJob(job));

  function submit(event: SubmitEvent) {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    const given = new FormData(form);
    const body = {
      name: given.get("name"),
      text: !given.has("bare"),
      answers: given.has("answers"),
    };
    start.run(async () => {
      setJob(await api.post<Job>(`${base}/releases`, body));
      form.reset();
    });
  }

  return (
    <form class="stack tight" onSubmit={submit}>
      <div class="row end datasets-fields">
        <label>
          Name
          <input name="name" placeholder="v1.0" maxLength={50} required />
        </label>
        <button type="submit" disabled={start.busy}>
          Freeze a release
        </button>
      </div>
      <label>
        <input type="checkbox" name="answers" />
        Add each person’s answers, by pseudonym
      </label>
      <label>
        <input type="checkbox" name="bare" />
        Leave the text out: readers refill it from their own copies of the scripts
      </label>
      <Notice kind="error">{start.error}</Notice>
      {job && job.state !== "done" && <JobProgress id={job.id} title="Freezing" onEnd={ended} />}
    </form>
  );
}

function Card({ url }: { url: string }) {
  return (
    <Loaded of={useLoad<CardJson>(url)}>
      {({ markdown }) => <Prose markdown={markdown.replace(/^---\n.*?\n---\n/s, "")} />}
    </Loaded>
  );
}
