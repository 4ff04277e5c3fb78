import type { PageProps } from "../shared/types";

export type Backend = Pick<Storage, "getItem" | "setItem" | "removeItem" | "key" | "length">;
export type Owner = Pick<PageProps, "me" | "project">;

/** People may share a computer, so each has their own keys in each project. */
export const prefixOf = ({ me, project }: Owner): string =>
  `scenemark/${me.id}/${encodeURIComponent(me.name)}/${project.slug}/`;

/**
 * JSON values of one kind in local storage, which all tabs share. A value is the same object for
 * as long as its text is unchanged.
 */
export class LocalStore<T> {
  private readonly prefix: string;
  private parsed = new Map<string, { text: string; value: T }>();
  /** What storage would not take, because it is full or turned off. */
  private overflow = new Map<string, T>();

  constructor(
    owner: Owner,
    kind: string,
    private backend = attempt<Backend>(() => localStorage),
  ) {
    this.prefix = `${prefixOf(owner)}${kind}/`;
  }

  /** False while some value would not outlive this tab. */
  get isDurable(): boolean {
    return !this.overflow.size;
  }

  get(key: string): T | undefined {
    if (this.overflow.has(key)) return this.overflow.get(key);
    const text = this.backend?.getItem(this.prefix + key);
    if (!text) return undefined;
    if (this.parsed.get(key)?.text !== text) {
      attempt(() => this.parsed.set(key, { text, value: JSON.parse(text) }));
    }
    return this.parsed.get(key)?.value;
  }

  set(key: string, value: T): void {
    const text = JSON.stringify(value);
    attempt(() => this.backend?.setItem(this.prefix + key, text));
    this.parsed.set(key, { text, value });
    if (this.backend?.getItem(this.prefix + key) === text) this.overflow.delete(key);
    else this.overflow.set(key, value);
  }

  remove(key: string): void {
    this.backend?.removeItem(this.prefix + key);
    this.parsed.delete(key);
    this.overflow.delete(key);
  }

  keys(): string[] {
    const all = Array.from({ length: this.backend?.length ?? 0 }, (_, i) => this.backend?.key(i));
    const own = all.flatMap((key) =>
      key?.startsWith(this.prefix) ? key.slice(this.prefix.length) : [],
    );
    return [...new Set([...own, ...this.overflow.keys()])];
  }

  all(): T[] {
    return this.keys().flatMap((key) => this.get(key) ?? []);
  }
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
