import { useState } from "preact/hooks";
import { apiOf, queryString } from "../shared/api";
import type { LogEntryJson } from "../shared/api-types";
import { dateTime } from "../shared/format";
import { useLoad } from "../shared/hooks";
import type { PageProps } from "../shared/types";
import { Head, Loaded, PageHeader, Pager } from "../shared/ui";
import "./projects.css";

const PAGE = 100;

export default function Log({ project }: PageProps) {
  // The id that each page after the first starts below.
  const [starts, setStarts] = useState<(number | undefined)[]>([]);
  const query = queryString({ before: starts.at(-1) });
  const log = useLoad<LogEntryJson[]>(`${apiOf(project)}/log${query}`);
  return (
    <>
      <PageHeader
        title="Log"
        about="Who changed what. Each sentence's answers are in its history."
      />
      <Loaded of={log}>
        {(entries) => (
          <>
            <div class="card flush projects-log">
              <table class="stacks">
                <Head names={["When", "Who", "What"]} />
                <tbody>
                  {entries.map((entry) => (
                    <tr key={entry.id}>
                      <td class="muted">{dateTime(entry.at)}</td>
                      <td dir="auto">{entry.person ?? <span class="muted">the server</span>}</td>
                      <td dir="auto">{entry.sentence}</td>
                    </tr>
                  ))}
                </tbody>
              </table>
            </div>
            <Pager
              page={starts.length + 1}
              more={entries.length === PAGE}
              onPage={(page) => setStarts([...starts, entries.at(-1)?.id].slice(0, page - 1))}
            />
          </>
        )}
      </Loaded>
    </>
  );
}
