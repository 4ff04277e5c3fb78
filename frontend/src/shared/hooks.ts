import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { ApiError, api, reasonOf, signedOut } from "./api";

export interface Load<T> {
  /** The last answer. It stays while the next one loads, so that nothing jumps. */
  data: T | undefined;
  error: string;
  /** True when the server said that the thing is gone or closed to this person. */
  gone: boolean;
  loading: boolean;
  reload: () => Promise<void>;
}

/** GET `url` now, whenever it changes, and every `everyMs` while the tab shows. Null waits. */
export function useLoad<T>(url: string | null, everyMs = 0): Load<T> {
  const [state, setState] = useState<{ data?: T; failure?: unknown; url?: string }>({});
  const latest = useRef({ url, turn: 0, busy: false });
  latest.current.url = url;

  async function reload() {
    const { url } = latest.current;
    const turn = ++latest.current.turn;
    latest.current.busy = url !== null;
    if (url === null) return;
    const outcome = await api.get<T>(url).then(
      (data) => ({ data, failure: undefined }),
      (failure) => ({ failure }),
    );
    if (turn !== latest.current.turn) return;
    latest.current.busy = false;
    setState((old) => ({ ...old, ...outcome, url }));
  }

  useLayoutEffect(() => void reload(), [url]);
  useEffect(() => {
    if (!everyMs) return;
    const timer = setInterval(() => document.hidden || latest.current.busy || reload(), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);

  const status = state.failure instanceof ApiError ? state.failure.status : undefined;
  useEffect(() => {
    if (status === 401) return signedOut.subscribe((expired) => expired || reload());
  }, [status]);

  const error = state.failure ? reasonOf(state.failure) : "";
  const loading = url !== null && state.url !== url;
  return { data: state.data, error, gone: status === 403 || status === 404, loading, reload };
}

export interface Action {
  /** Run `work`, and keep its error for the page. Resolves to whether it went well. */
  run: (work: () => Promise<unknown>) => Promise<boolean>;
  busy: boolean;
  error: string;
}

export function useAction(): Action {
  const [state, setState] = useState({ busy: false, error: "" });
  async function run(work: () => Promise<unknown>) {
    setState({ busy: true, error: "" });
    try {
      await work();
      setState({ busy: false, error: "" });
      return true;
    } catch (error) {
      setState({ busy: false, error: reasonOf(error) });
      return false;
    }
  }
  return { run, ...state };
}
