import { useState } from "preact/hooks";
import { api, apiOf } from "../shared/api";
import type { SheetResultJson } from "../shared/api-types";
import { count } from "../shared/format";
import { Ask } from "../shared/forms";
import { JobProgress } from "../shared/JobProgress";
import type { Job, Project } from "../shared/types";
import { Dialog } from "../shared/ui";

/** Downloads the events of one film, or of all. A worker writes the sheet. */
export function Sheet({ project, film }: { project: Project; film?: number }) {
  const [job, setJob] = useState<Job>();
  const url = `${apiOf(project)}/sheets`;
  const href = `${url}/${job?.id}`;
  function end(ended: Job) {
    setJob(ended);
    if (ended.state === "done") {
      Object.assign(document.createElement("a"), { href, download: "" }).click();
    }
  }
  const title = film ? "Download this film's events" : "Download every film's events";
  return (
    <>
      <Ask
        label="Download events"
        title={title}
        confirm="Download"
        act={({ suggestions, ...rest }) =>
          api.post<Job>(url, { film, ...rest, suggestions: Boolean(suggestions) }).then(setJob)
        }
      >
        <p>
          A sheet with a row for each event, and a column for each role's character. It holds the
          accepted labels, so you will not be given those sentences to annotate blind if they are
          sent back, or have been.
        </p>
        {film && (
          <label>
            Rows
            <select name="table">
              <option value="events">Events</option>
              <option value="edges">Who acts on whom: an edge list for Gephi or networkx</option>
            </select>
          </label>
        )}
        <label>
          Format
          <select name="format">
            <option value="xlsx">Excel</option>
            <option value="csv">CSV</option>
          </select>
        </label>
        <label>
          <input type="checkbox" name="suggestions" />
          Include suggestions
        </label>
        <small class="muted">
          Once you have seen a film's suggestions, you annotate it only where a suggestion may be
          shown: in a dev or test film, nowhere.
        </small>
      </Ask>
      {job && (
        <Dialog title={title} onClose={() => setJob(undefined)}>
          {job.state === "done" ? (
            <p>
              The download of {count((job.result as SheetResultJson).events, "event")} has started.{" "}
              <a href={href} download>
                Fetch it again
              </a>
            </p>
          ) : (
            <JobProgress id={job.id} title="Writing the sheet" onEnd={end} />
          )}
        </Dialog>
      )}
    </>
  );
}
