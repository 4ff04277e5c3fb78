import { useEffect, useRef, useState } from "preact/hooks";
import { api, apiOf, reasonOf, retriedApi } from "../../shared/api";
import type { LinkSceneJson } from "../../shared/api-types";
import { useStore } from "../../shared/store";
import type { PageProps } from "../../shared/types";
import { Outbox } from "./outbox";

const HELD = 3;
const ASK_AGAIN_MS = 4000;

export function useOutbox(page: PageProps): Outbox {
  const outbox = Outbox.of(page);
  useStore(outbox.changes);
  return outbox;
}

/** Holds scenes ahead, tops them up after each answer, and hands them back on leaving. */
export function useScenes(page: PageProps, isWanted: boolean) {
  const url = `${apiOf(page.project)}/links`;
  const outbox = useOutbox(page);
  const [state, setState] = useState<{ held?: LinkSceneJson[]; error: string }>({ error: "" });
  // The outbox forgets old answers, which must not bring their scenes back.
  const finished = useRef(new Set<number>()).current;
  for (const { scene, answer } of outbox.entries()) if (answer) finished.add(scene.id);
  const open = (state.held ?? []).filter(({ id }) => !finished.has(id));
  const latest = useRef({ open, turn: 0 });
  latest.current.open = open;

  async function hold() {
    const turn = ++latest.current.turn;
    try {
      const held = await retriedApi.post<LinkSceneJson[]>(`${url}/hold`, { count: HELD });
      if (turn !== latest.current.turn) return;
      for (const { id } of held) if (!outbox.get(id)?.answer) finished.delete(id);
      setState({ held, error: "" });
    } catch (error) {
      setState((old) => ({ ...old, error: reasonOf(error) }));
    }
  }
  const [last] = outbox.answered().filter(({ answer }) => answer?.isSent);
  useEffect(() => {
    if (isWanted) hold();
  }, [isWanted, last?.answer?.at]);

  const isIdle = isWanted && (Boolean(state.error) || (Boolean(state.held) && !open.length));
  useEffect(() => {
    if (!isIdle) return;
    const timer = setInterval(() => document.hidden || hold(), ASK_AGAIN_MS);
    return () => clearInterval(timer);
  }, [isIdle]);

  useEffect(() => {
    function release() {
      for (const { id } of latest.current.open.filter(({ id }) => !outbox.get(id))) {
        api.post(`${url}/${id}/release`, undefined, { keepalive: true }).catch(() => {});
      }
    }
    return release;
  }, []);
  return { open, isLoaded: Boolean(state.held), error: state.error };
}
