import { useState } from "preact/hooks";
import { overlaps } from "../editor/spans";
import { apiOf, queryString } from "../shared/api";
import type { ConcordanceJson, CorrectionJson, WordUseJson } from "../shared/api-types";
import { qualifiedType } from "../shared/attributes";
import { count, cut, number } from "../shared/format";
import { useLoad } from "../shared/hooks";
import { ValueBadges } from "../shared/Marked";
import { useQuery } from "../shared/router";
import type { Project, SceneEvent } from "../shared/types";
import { Empty, Loaded, Pager } from "../shared/ui";
import { BulkActions } from "./BulkActions";
import { editPath, narrowedTo, ReadingChip, ReadingName, useCatchingUp, wordsPath } from "./parts";
import { Outcome } from "./Undo";

const READINGS_SHOWN = 14;
const CONTEXT = 120; // characters on each side, which is more than fits

const keyOf = (use: WordUseJson) => JSON.stringify([use.id, use.position, use.type, use.role]);

export function Concordance({ project }: { project: Project }) {
  const [{ page = "1", kind: _, ...search }, setQuery] = useQuery();
  const load = useLoad<ConcordanceJson>(
    `${apiOf(project)}/words${queryString({ ...search, page })}`,
  );
  const [done, setDone] = useState<CorrectionJson>();
  const [allReadings, setAllReadings] = useState(false);
  useCatchingUp(load, Boolean(load.data?.unread));
  const { q, marked, type = "", role = "", role_before: before, role_after: after } = search;
  const onDone = (correction: CorrectionJson) => load.reload().then(() => setDone(correction));

  return (
    <Loaded of={load}>
      {(found) => (
        <>
          {found.readings.length > 0 && (
            <nav class="words-chips" aria-label="How it is labelled">
              <a
                class="words-chip"
                href={wordsPath(project, { q })}
                aria-current={!marked || undefined}
              >
                All
                <span class="num">{number(found.readings.reduce((n, r) => n + r.count, 0))}</span>
              </a>
              {found.readings.slice(0, allReadings ? undefined : READINGS_SHOWN).map((reading) => (
                <ReadingChip
                  key={`${reading.type}/${reading.role}`}
                  {...{ project, reading }}
                  href={wordsPath(project, { q, ...narrowedTo(reading) })}
                  current={Boolean(marked) && reading.type === type && reading.role === role}
                />
              ))}
              {!allReadings && found.readings.length > READINGS_SHOWN && (
                <button type="button" class="quiet small" onClick={() => setAllReadings(true)}>
                  {found.readings.length - READINGS_SHOWN} more
                </button>
              )}
            </nav>
          )}
          {(before || after) && (
            <p class="muted">
              Only where the nearest argument {before ? "before" : "after"} the trigger is the{" "}
              {before || after}.
            </p>
          )}
          {done && <Outcome project={project} correction={done} onUndone={onDone} />}
          {found.unread > 0 && (
            <p class="muted" role="status">
              Reading {count(found.unread, "more label")}…
            </p>
          )}
          {found.total ? (
            <Lines
              key={`${queryString(search)} ${done?.id}`}
              {...{ project, found, search, onDone }}
              loading={load.loading}
              onStale={load.reload}
            />
          ) : (
            !found.unread && (
              <Empty title={found.readings.length ? "No use is labelled this way" : "No use of it"}>
                <p>
                  {found.readings.length
                    ? "Choose another reading above."
                    : "Only sentences with an accepted label are searched. Try another word."}
                </p>
              </Empty>
            )
          )}
          <Pager
            page={Number(page)}
            pages={found.pages}
            onPage={(to) => [setQuery({ page: to }), scrollTo(0, 0)]}
          />
        </>
      )}
    </Loaded>
  );
}

function Lines(props: {
  project: Project;
  found: ConcordanceJson;
  search: Record<string, string | undefined>;
  loading: boolean;
  onDone: (correction: CorrectionJson) => unknown;
  onStale: () => unknown;
}) {
  const { project, found, search, loading, onDone } = props;
  // Ticks stay from page to page, each with the label that was on show.
  const [ticked, setTicked] = useState<WordUseJson[] | "all">([]);
  const all = ticked === "all";
  const picked = all ? found.uses : ticked;
  const keys = new Set(picked.map(keyOf));
  const wholePage = found.uses.every((use) => keys.has(keyOf(use)));
  function tick(uses: WordUseJson[], checked: boolean) {
    const others = picked.filter((old) => !uses.some((use) => keyOf(use) === keyOf(old)));
    setTicked(checked ? [...others, ...uses] : others);
  }
  return (
    <section class="card flush words-table" aria-label="Uses">
      <div class="row browse-bar">
        <label>
          <input
            type="checkbox"
            aria-label="Select all on this page"
            checked={wholePage}
            disabled={loading}
            onChange={() => tick(found.uses, !wholePage)}
          />
          <span role="status">
            {all
              ? `All ${number(found.total)} selected`
              : picked.length
                ? `${number(picked.length)} selected`
                : count(found.total, "use")}
          </span>
        </label>
        {!all && found.total > 1 && (
          <button
            type="button"
            class="link"
            disabled={loading || found.unread > 0}
            onClick={() => setTicked("all")}
          >
            Select all {number(found.total)} that match
          </button>
        )}
        <span class="grow" />
        {picked.length > 0 && (
          <BulkActions
            {...{ project, picked, all, search, onDone }}
            readings={found.readings}
            onStale={() => [setTicked([]), props.onStale()]}
          />
        )}
      </div>
      <ul class="words-lines">
        {found.uses.map((use) => {
          const { text, span } = use;
          return (
            <li key={keyOf(use)} title={[text, ...use.events.map(inWords), use.film].join("\n")}>
              <input
                type="checkbox"
                aria-label={`Select: ${text}`}
                checked={keys.has(keyOf(use))}
                disabled={loading}
                onChange={(event) => tick([use], event.currentTarget.checked)}
              />
              <span class="words-before">
                <bdi>{oneLine(text, span.start - CONTEXT, span.start)}</bdi>
              </span>
              <a class="words-word" href={`/p/${project.slug}/sentences/${use.id}`} dir="auto">
                {oneLine(text, span.start, span.end)}
              </a>
              <span class="words-after">
                <bdi>{oneLine(text, span.end, span.end + CONTEXT)}</bdi>
              </span>
              <span class="words-reading">
                <ReadingName project={project} type={use.type} role={use.role} />{" "}
                {eventsAt(use).map((event, index) => (
                  <ValueBadges key={index} event={event} />
                ))}{" "}
                {use.split !== "train" && <span class="badge">{use.split}</span>}
              </span>
              {use.stage === "accepted" ? (
                <a class="small" href={editPath(project, use.id)} aria-label={`Edit: ${text}`}>
                  Edit
                </a>
              ) : (
                <span class="badge warn">To audit</span>
              )}
            </li>
          );
        })}
      </ul>
    </section>
  );
}

const oneLine = (text: string, start: number, end: number) =>
  cut(text, { start: Math.max(start, 0), end })
    .replace(/\s+/g, " ")
    .trim();

/** The events in which the word has the row's reading. */
const eventsAt = ({ events, span, type, role }: WordUseJson) =>
  events.filter((event) => {
    const marks = role ? event.arguments.filter((each) => each.role === role) : [event.trigger];
    return event.type === type && marks.some((mark) => overlaps(mark, span));
  });

const inWords = (event: SceneEvent) =>
  [
    `${qualifiedType(event)}: ${event.trigger.text}`,
    ...event.arguments.map(({ role, text }) => `${role}: ${text}`),
  ].join(", ");
