/** Computers, tabs and a network around the model server. */

import type { Me } from "../../src/shared/types";
import type { Backend, Owner } from "../../src/work/storage";
import { Leases } from "../../src/work/store/leases";
import { Sender } from "../../src/work/store/sender";
import type { Api } from "../../src/work/store/server";
import { Workbench } from "../../src/work/store/workbench";
import type { Server } from "./server";

export const OFFLINE = { status: 0, message: "The server cannot be reached." };

/** What comes out of the other end of a wire. */
export const copy = <T>(value: T): T => JSON.parse(JSON.stringify(value ?? null));

/** One computer's local storage. */
export class Disk implements Backend {
  private values = new Map<string, string>();
  isFull = false;

  get length() {
    return this.values.size;
  }
  key = (index: number) => [...this.values.keys()][index] ?? null;
  getItem = (key: string) => this.values.get(key) ?? null;
  removeItem = (key: string) => void this.values.delete(key);
  setItem(key: string, value: string) {
    if (this.isFull) throw new Error("The quota is used up.");
    this.values.set(key, value);
  }
}

export type Wire = (url: string, body?: object) => Promise<unknown>;

export class Tab {
  readonly owner: Owner;
  readonly api: Api;
  readonly bench: Workbench;
  readonly sender: Sender;
  readonly leases: Leases;
  isOffline = false;

  /** With no `wire`, each call reaches the server at once. */
  constructor(
    server: Server,
    readonly disk = new Disk(),
    wire: Wire = async (url, body) => {
      if (this.isOffline) throw OFFLINE;
      return copy(server.handle(url, copy(body) ?? {}));
    },
  ) {
    this.owner = { me: { id: 1, name: "ann" } as Me, project: server.project };
    this.api = { get: wire, post: wire, put: wire } as Api;
    this.bench = new Workbench(this.owner, disk);
    this.sender = new Sender(this.bench, this.api);
    this.leases = new Leases(this.bench, this.sender, this.api, "annotate", 2);
  }
}

/** Numbers in [0, 1) that depend only on the seed (mulberry32). */
export function seeded(seed: number): () => number {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let bits = Math.imul(seed ^ (seed >>> 15), 1 | seed);
    bits = (bits + Math.imul(bits ^ (bits >>> 7), 61 | bits)) ^ bits;
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}
