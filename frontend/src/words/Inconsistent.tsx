import { apiOf, queryString } from "../shared/api";
import type { InconsistentWordJson, InconsistentWordsJson, ReadingJson } from "../shared/api-types";
import { count } from "../shared/format";
import { useLoad } from "../shared/hooks";
import { useQuery } from "../shared/router";
import type { Project } from "../shared/types";
import { Empty, Head, Loaded } from "../shared/ui";
import { narrowedTo, ReadingChip, useCatchingUp, wordsPath } from "./parts";

const KINDS = { "": "All", type: "Type", role: "Role", unmarked: "Left unmarked" };
const READINGS_SHOWN = 4;

export function Inconsistent({ project }: { project: Project }) {
  const [{ kind = "" }] = useQuery();
  const load = useLoad<InconsistentWordsJson>(
    `${apiOf(project)}/words/inconsistent${queryString({ kind })}`,
  );
  const { unread = 0, unscored = 0 } = load.data ?? {};
  useCatchingUp(load, unread + unscored > 0);

  function usesOf({ trigger: q, about }: InconsistentWordJson, reading: ReadingJson) {
    const own = about
      ? { marked: "trigger", type: reading.type, [`role_${about}`]: reading.role }
      : narrowedTo(reading);
    return wordsPath(project, { q, ...own });
  }

  return (
    <>
      <div class="row spread">
        <nav class="words-chips" aria-label="What differs">
          {Object.entries(KINDS).map(([key, name]) => (
            <a
              key={key}
              class="words-chip"
              href={wordsPath(project, { kind: key })}
              aria-current={key === kind || undefined}
            >
              {name}
            </a>
          ))}
        </nav>
        <span class="muted small" role="status">
          {unread > 0 && `Reading ${count(unread, "more label")}…`}
          {!unread && unscored > 0 && `Counting ${count(unscored, "trigger")} again…`}
        </span>
      </div>
      <Loaded of={load}>
        {({ words }) =>
          words.length ? (
            <section class="card flush words-table" aria-label="Inconsistent words">
              <table>
                <Head names={["Least consistent first", "What differs", "How it is labelled"]} />
                <tbody>
                  {words.map((word) => (
                    <tr key={word.trigger}>
                      <th scope="row">
                        <a href={wordsPath(project, { q: word.trigger })} dir="auto">
                          {word.trigger}
                        </a>
                      </th>
                      <td class="muted nowrap">
                        {KINDS[word.kind]}
                        {word.about && ` ${word.about} it`}
                      </td>
                      <td>
                        <div class="words-chips">
                          {word.readings.slice(0, READINGS_SHOWN).map((reading) => (
                            <ReadingChip
                              key={`${reading.type}/${reading.role}`}
                              {...{ project, reading }}
                              href={usesOf(word, reading)}
                            />
                          ))}
                        </div>
                      </td>
                    </tr>
                  ))}
                </tbody>
              </table>
            </section>
          ) : (
            unread + unscored === 0 && (
              <Empty title="No trigger is labelled in two ways">
                <p>This list fills as labels are accepted. Search above to see any word's uses.</p>
              </Empty>
            )
          )
        }
      </Loaded>
    </>
  );
}
