/** Joins the workbench to the browser: its timers, the other tabs, and redrawing. */

import { apiOf, retriedApi } from "../shared/api";
import { useStore } from "../shared/store";
import type { PageProps } from "../shared/types";
import { prefixOf } from "./storage";
import { idOf } from "./store/records";
import { Sender } from "./store/sender";
import { upgrade } from "./store/upgrade";
import { Workbench } from "./store/workbench";

const SAVE_DRAFT_AFTER_MS = 700;
const WAIT_FOR_DRAFT_MS = 3000;
const RETRY_MS = 2000;

export interface Session {
  bench: Workbench;
  sender: Sender;
  /** Send all that is waiting, including what an earlier version left. Never rejects. */
  flush: () => Promise<void>;
}

function start(page: PageProps): Session {
  const bench = new Workbench(page);
  const patience = () => new Promise<void>((resolve) => setTimeout(resolve, WAIT_FOR_DRAFT_MS));
  const sender = new Sender(bench, retriedApi, patience);
  let upgraded: Promise<void> | undefined;
  async function flush() {
    upgraded ??= upgrade(page, { bench, sender, api: retriedApi }).catch(() => {
      upgraded = undefined;
    });
    await upgraded;
    await sender.sendAll();
  }

  let draftTimer: number | undefined;
  bench.changed.subscribe((action) => {
    if (action === "draft") {
      clearTimeout(draftTimer);
      draftTimer = setTimeout(() => sender.sendDrafts(), SAVE_DRAFT_AFTER_MS);
    } else if (action) sender.sendAnswers();
  });
  addEventListener("storage", ({ key }) => {
    if (key === null || key.startsWith(prefixOf(page))) bench.changed.set(undefined);
  });
  addEventListener("online", flush);
  addEventListener("blur", () => sender.sendDrafts());
  addEventListener("beforeunload", (event) => {
    if (!bench.edits.isDurable && bench.waiting().length) event.preventDefault();
  });
  // This also sends what a closed tab left behind.
  setInterval(flush, RETRY_MS);
  flush();
  return { bench, sender, flush };
}

const sessions = new Map<string, Session>();
const projectsSeen = new WeakSet<PageProps["project"]>();

/** A session outlives the page, so it goes on sending while the person looks elsewhere. */
export function useWorkbench(page: PageProps): Session & { trouble: string } {
  const session = sessions.get(prefixOf(page)) ?? start(page);
  sessions.set(prefixOf(page), session);
  // The workbench may have loaded a newer schema than the page's, so each is taken only once.
  if (!projectsSeen.has(page.project)) {
    projectsSeen.add(page.project);
    session.bench.project = page.project;
  }
  useStore(session.bench.changed);
  return { ...session, trouble: useStore(session.sender.trouble) };
}

/** The ids of the person's latest answers, as the server lists them. */
export async function loadAnswers({ bench, sender, flush }: Session): Promise<string[]> {
  await flush();
  const url = `${apiOf(bench.project)}/answers`;
  const ids = (await sender.learn(() => retriedApi.get(url))).map(idOf);
  bench.prune(ids);
  return ids;
}
