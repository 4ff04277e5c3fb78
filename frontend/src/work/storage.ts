import type { PageProps } from "../shared/types";

/** One person's unsent work in one project, kept in the browser. People may share a computer. */
export class Shelf<T> {
  readonly prefix: string;

  constructor({ me, project }: Pick<PageProps, "me" | "project">, kind: string) {
    this.prefix = `scenemark/${me.id}/${encodeURIComponent(me.name)}/${project.slug}/${kind}/`;
  }

  get(key: string | number): T | undefined {
    return attempt(() => JSON.parse(localStorage.getItem(this.prefix + key) ?? "") as T);
  }

  set(key: string | number, value: T): void {
    attempt(() => localStorage.setItem(this.prefix + key, JSON.stringify(value)));
  }

  remove(key: string | number): void {
    attempt(() => localStorage.removeItem(this.prefix + key));
  }

  all(): T[] {
    const keys = attempt(() => Object.keys(localStorage)) ?? [];
    const own = keys.filter((key) => key.startsWith(this.prefix));
    return own.flatMap((key) => this.get(key.slice(this.prefix.length)) ?? []);
  }
}

/** Storage may be full or turned off. Work then goes on from memory and the server's drafts. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
