import { type Query, queryString } from "./api";
import { Store, useStore } from "./store";

const here = () => location.pathname + location.search;

export const address = new Store(here());
addEventListener("popstate", () => address.set(here()));

/** Open a page without reloading. Plain links to our pages do this by themselves. */
export function navigate(url: string, { replace = false } = {}): void {
  const before = location.pathname;
  history[replace ? "replaceState" : "pushState"](null, "", url);
  if (location.pathname !== before) scrollTo(0, 0);
  address.set(here());
}

/** The query string, and a function that changes some of its values. Empty ones are dropped. */
export function useQuery(): [Record<string, string | undefined>, (changes: Query) => void] {
  useStore(address);
  const read = () => Object.fromEntries(new URLSearchParams(location.search));
  const change = (changes: Query) =>
    navigate(location.pathname + queryString({ ...read(), ...changes }), { replace: true });
  return [read(), change];
}
