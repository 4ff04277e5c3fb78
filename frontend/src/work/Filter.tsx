import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Key, KeyButton, useFocusHome, useKeys } from "../editor/keys";
import { GuidelinesNews } from "../guidance/News";
import { Marked, TypeBadge } from "../shared/Marked";
import type { PageProps } from "../shared/types";
import { Idle, QueueHeader } from "./queues";
import { type Item, itemOf } from "./store/records";
import { type Assignment, VERDICTS, type Verdict } from "./types";
import { Refused } from "./Unsent";
import { useLeases } from "./useLeases";
import { useStopwatch } from "./useStopwatch";
import { useWorkbench } from "./useWorkbench";

const PAGE = 8;
const KEYS: Record<Verdict, string[]> = {
  keep: ["k", "1"],
  no_event: ["n", "2"],
  unusable: ["u", "3"],
};

/** A page of hits, one key each. The next page is held ahead, and earlier ones can be revisited. */
export default function Filter(page: PageProps) {
  const { bench } = useWorkbench(page);
  const leases = useLeases(page, "filter", 2 * PAGE);
  const lap = useStopwatch();

  // Rows keep their places, so a verdict never lands on a sentence that slid under the cursor.
  const places = useRef(new Map<string, Item>()).current;
  const open = leases.isLoaded ? bench.open("filter") : [];
  for (const item of bench.items()) if (places.has(item.id)) places.set(item.id, item);
  for (const item of open) places.set(item.id, item);
  // The workbench forgets a row whose verdict is long stored, or was refused for good.
  const rows = [...places.values()].map((row) =>
    row.isWaiting && !bench.item(row.id) ? itemOf(bench.project, row.remote) : row,
  );
  const isOpen = (row?: Item) => open.some(({ id }) => id === row?.id);

  // The cursor leaves a hit once it is answered, here or in another tab, unless it was taken back.
  const [place, setPlace] = useState({ index: 0, isRevisit: false });
  function nextOpen(from: number) {
    const end = from - (from % PAGE) + PAGE;
    const below = rows.findIndex((row, i) => i >= from && i < end && isOpen(row));
    const next = below >= 0 ? below : rows.findIndex(isOpen);
    return next >= 0 ? next : rows.length;
  }
  const cursor = place.isRevisit ? place.index : nextOpen(place.index);
  const setCursor = (index: number) => setPlace({ index, isRevisit: !isOpen(rows[index]) });
  const first = cursor - (cursor % PAGE);
  const isDone = cursor >= rows.length;

  function answer(index: number, verdict: Verdict) {
    const row = rows[index] as Item;
    bench.submit(row, { ...row.marks, verdict, seconds: lap() });
    setPlace({ index, isRevisit: false });
  }

  useKeys((key) => {
    const by = { ArrowUp: -1, Backspace: -1, ArrowDown: 1 }[key];
    if (by && rows.length) setCursor(Math.max(0, Math.min(cursor + by, rows.length - 1)));
    return Boolean(by);
  });
  const home = useFocusHome<HTMLDivElement>();
  useLayoutEffect(() => {
    if (!place.isRevisit) setPlace({ index: cursor, isRevisit: false });
    home.ref.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }, [cursor]);

  const shown = rows.slice(first, first + PAGE);
  return (
    <>
      <QueueHeader page={page} queue="filter" />
      <Refused page={page} />
      <GuidelinesNews page={page} item={open[0]} />
      <div class="stack work-filter" {...home}>
        {shown.length > 0 && (
          <>
            <p class="muted">
              <strong>Keep</strong> a sentence that may hold an event of any type, not only the one
              matched. <strong>Unusable</strong> is for broken text.
            </p>
            <ol class="card flush work-hits" aria-label="Hits">
              {shown.map((row, place) => (
                <Hit
                  key={row.id}
                  page={page}
                  row={row.assignment}
                  verdict={row.marks.verdict}
                  isCurrent={first + place === cursor}
                  onVerdict={(verdict) => answer(first + place, verdict)}
                />
              ))}
            </ol>
          </>
        )}
        {isDone && <Idle page={page} queue="filter" leases={leases} />}
        {rows.length > 0 && (
          <div class="row spread">
            <p class="muted small">
              <Key name="ArrowUp" /> <Key name="ArrowDown" /> move, to change a verdict
            </p>
            {first > 0 && (
              <KeyButton class="quiet small" keys={["<"]} onPress={() => setCursor(first - 1)}>
                Previous page
              </KeyButton>
            )}
          </div>
        )}
      </div>
    </>
  );
}

interface HitProps {
  page: PageProps;
  row: Assignment;
  verdict?: Verdict;
  isCurrent: boolean;
  onVerdict: (verdict: Verdict) => void;
}

function Hit({ page: { project }, row: { sentence }, verdict, isCurrent, onVerdict }: HitProps) {
  const matches = sentence.matches.map(({ type, ...trigger }) => ({
    type,
    trigger,
    arguments: [],
  }));
  return (
    <li aria-current={isCurrent ? "true" : undefined} data-verdict={verdict}>
      <div class="grow">
        <p class="work-text" title={[...sentence.before, "…", ...sentence.after].join(" ")}>
          <Marked project={project} text={sentence.text} events={matches} labels={false} />
        </p>
        <p class="row muted small">
          {[...new Set(matches.map(({ type }) => type))].map((type) => (
            <TypeBadge key={type} project={project} type={type} />
          ))}
          <bdi>{[sentence.film, sentence.heading].filter(Boolean).join(" · ")}</bdi>
        </p>
      </div>
      {(Object.keys(VERDICTS) as Verdict[]).map((each) => (
        <KeyButton
          once
          key={each}
          class={isCurrent || verdict === each ? "" : "quiet"}
          keys={isCurrent ? KEYS[each] : []}
          pressed={verdict === each}
          onPress={() => onVerdict(each)}
        >
          {VERDICTS[each]}
        </KeyButton>
      ))}
    </li>
  );
}
