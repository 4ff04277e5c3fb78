import { useEffect, useState } from "preact/hooks";
import { api, reasonOf } from "../shared/api";
import type { Found } from "./types";

const PAUSE_MS = 200;
const MOST_EXAMPLES = 60;

/** Ask once typing pauses. The last answer stays on show until the next is in. */
function useAnswers<T>(url: string, body: object | null, ask: () => AsyncIterable<T>) {
  const asked = JSON.stringify(body);
  const [state, setState] = useState<{ data?: T; error: string; asked?: string }>({ error: "" });
  useEffect(() => {
    if (!body) return setState({ error: "" });
    let wanted = true;
    const timer = setTimeout(async () => {
      try {
        for await (const data of ask()) {
          if (!wanted) return;
          setState({ data, error: "", asked });
        }
      } catch (error) {
        if (wanted) setState((old) => ({ ...old, error: reasonOf(error), asked }));
      }
    }, PAUSE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [url, asked]);
  return { data: state.data, error: state.error, current: state.asked === asked && !state.error };
}

export function usePreview<T>(url: string, body: object | null) {
  return useAnswers(url, body, async function* () {
    yield await api.post<T>(url, body);
  });
}

/** Search the whole project a stretch at a time, adding up what is found. */
export function useSearch(url: string, body: object | null) {
  return useAnswers(url, body, async function* () {
    let all = await api.post<Found>(url, body);
    yield all;
    while (all.next !== null) {
      const more = await api.post<Found>(url, { ...body, after: all.next });
      all = {
        searched: all.searched + more.searched,
        hits: all.hits + more.hits,
        new: all.new + more.new,
        excepted: all.excepted + more.excepted,
        sentences: [...all.sentences, ...more.sentences].slice(0, MOST_EXAMPLES),
        left_out: [...all.left_out, ...more.left_out].slice(0, MOST_EXAMPLES),
        next: more.next,
      };
      yield all;
    }
  });
}
