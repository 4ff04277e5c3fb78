import { useState } from "preact/hooks";
import { queryString } from "../shared/api";
import { dateTime } from "../shared/format";
import { useLoad } from "../shared/hooks";
import type { PageProps } from "../shared/types";
import { Loaded, PageHeader, Pager } from "../shared/ui";

interface Entry {
  id: number;
  at: string;
  person: string | null;
  action: string;
  details: Record<string, unknown>;
}

const PAGE = 100;

const describe = (details: Entry["details"]) =>
  Object.entries(details)
    .map(([name, value]) => {
      const text = typeof value === "string" ? value : JSON.stringify(value);
      return `${name.replaceAll("_", " ")}: ${text}`;
    })
    .join(" · ");

export default function Log({ project }: PageProps) {
  // The id that each page after the first starts below.
  const [starts, setStarts] = useState<(number | undefined)[]>([]);
  const query = queryString({ before: starts.at(-1) });
  const log = useLoad<Entry[]>(`/api/projects/${project.slug}/log${query}`);
  return (
    <>
      <PageHeader
        title="Log"
        about="Who changed what. Each sentence's answers are in its history."
      />
      <Loaded of={log}>
        {(entries) => (
          <>
            <div class="card flush">
              <table>
                <thead>
                  <tr>
                    <th>When</th>
                    <th>Who</th>
                    <th>What</th>
                  </tr>
                </thead>
                <tbody>
                  {entries.map((entry) => (
                    <tr key={entry.id}>
                      <td class="muted">{dateTime(entry.at)}</td>
                      <td dir="auto">{entry.person ?? <span class="muted">the server</span>}</td>
                      <td>
                        {entry.action} <span class="muted small">{describe(entry.details)}</span>
                      </td>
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
