import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Key } from "../editor/keys";
import { api, apiOf } from "../shared/api";
import type { GuidelinesChangesJson } from "../shared/api-types";
import { useLoad } from "../shared/hooks";
import type { PageProps } from "../shared/types";
import { Dialog } from "../shared/ui";
import type { Item } from "../work/store/records";
import { useWorkbench } from "../work/useWorkbench";
import { Diff } from "./Diff";

const RETRY_MS = 5000;
const LOOK_MS = 60_000;
/** An Enter this soon was meant for the sentence. */
const DEAF_MS = 1000;

/** Tells of changed guidelines before a sentence is begun. One that is begun is finished first. */
export function GuidelinesNews({ page, item }: { page: PageProps; item?: Item }) {
  const { bench } = useWorkbench(page);
  const newest = item?.assignment.guidelines_version ?? 0;
  const had = (item && bench.guidelinesHad(item)) ?? newest;
  const begun = useRef<string | undefined>(undefined);
  if (had >= newest) begun.current = item?.edit && item.id;
  useLayoutEffect(() => {
    if (newest > page.project.guidelines_version) page.reloadProject();
  }, [newest]);
  if (had >= newest) return null;

  const base = `${apiOf(page.project)}/guidelines`;
  function onRead() {
    bench.readGuidelines(newest);
    sayRead(base, newest);
  }
  const url = `${base}/changes?since=${had}&until=${newest}`;
  return <Changes key={url} url={url} isDue={begun.current !== item?.id} onRead={onRead} />;
}

/** The same for a page with no assignments. It waits while `isBegun` says that work is under way. */
export function PageNews({ page, isBegun }: { page: PageProps; isBegun: () => boolean }) {
  const base = `${apiOf(page.project)}/guidelines`;
  const { data } = useLoad<GuidelinesChangesJson>(`${base}/changes`, LOOK_MS);
  const [read, setRead] = useState(0);
  useEffect(() => {
    if (data && data.until > page.project.guidelines_version) page.reloadProject();
  }, [data?.until]);
  if (!data || data.until <= Math.max(data.since, read) || isBegun()) return null;
  const onRead = () => {
    setRead(data.until);
    sayRead(base, data.until);
  };
  return <NewsDialog changes={data} onRead={onRead} />;
}

function sayRead(base: string, version: number) {
  // If this is lost, they are only told again on their next visit.
  api.put(`${base}/read`, { version }).catch(() => {});
}

function Changes({ url, isDue, onRead }: { url: string; isDue: boolean; onRead: () => void }) {
  const [everyMs, setEvery] = useState(0);
  const { data, error } = useLoad<GuidelinesChangesJson>(url, everyMs);
  useEffect(() => setEvery(error ? RETRY_MS : 0), [error]);
  return data && isDue ? <NewsDialog changes={data} onRead={onRead} /> : null;
}

function NewsDialog({ changes, onRead }: { changes: GuidelinesChangesJson; onRead: () => void }) {
  const [openedAt] = useState(Date.now);
  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (!event.repeat && Date.now() - openedAt > DEAF_MS) onRead();
  }
  return (
    <Dialog title="The guidelines have changed" onClose={onRead} wide>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so keys must reach it */}
      <section class="stack guide-scroll" aria-label="Changes" tabIndex={0} onKeyDown={onKeyDown}>
        {changes.versions.map(({ number, summary, person }) => (
          <p key={number}>
            <span class="muted">
              Version {number}
              {person && `, by ${person}`}.
            </span>{" "}
            <bdi>{summary}</bdi>
          </p>
        ))}
        <Diff changes={changes} />
      </section>
      <div class="row">
        <button type="button" class="primary" onClick={onRead}>
          Go on <Key name="Enter" />
        </button>
      </div>
    </Dialog>
  );
}
