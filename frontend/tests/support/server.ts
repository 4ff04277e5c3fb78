/** A model of annotator/labelling for one person's annotate queue, rule for rule. */

import type { Project, SceneEvent } from "../../src/shared/types";
import type { Assignment } from "../../src/work/types";

interface Stored {
  events: SceneEvent[];
  version: number;
  note: string;
  state?: unknown;
}

export interface Row {
  id: number;
  state: Assignment["state"] | "unoffered";
  revision: number;
  lastKey: string;
  draft?: Stored;
  answer?: Stored;
  /** Someone else took the slot, or gave the second answer. */
  movedOn: boolean;
}

interface Body {
  revision?: number;
  token?: string;
  key?: string;
  events?: SceneEvent[];
  note?: string;
  state?: unknown;
  schema_version?: number;
  count?: number;
}

const refusal = (status: number, code = "") => ({ status, message: code, body: { code } });

export class Server {
  rows: Row[];
  /** Changes when a restore gives the same ids to other sentences. */
  film = "first";
  project = {
    slug: "movies",
    schema_version: 1,
    renames: [] as Project["renames"],
    schema: {
      concepts: ["Person"],
      roles: { Agent: "Person", Victim: "Person", Witness: "Person" } as Record<string, string>,
      event_types: {
        Fight: ["Agent", "Victim", "Witness"],
        Chase: ["Agent", "Victim"],
        Death: ["Victim", "Witness"],
      } as Record<string, string[]>,
    },
  } as Project;
  private schemas = [this.project.schema];

  constructor(sentences: number) {
    const row = { state: "unoffered", revision: 0, lastKey: "", movedOn: false } as const;
    this.rows = Array.from({ length: sentences }, (_, index) => ({ ...row, id: index + 1 }));
  }

  /** Rename types and roles, or retire them with null. */
  changeSchema({ types = {}, roles = {} }: Partial<Project["renames"][number]>): void {
    const old = this.project.schema;
    const renamed = (names: typeof types, all: string[]) =>
      all.flatMap((name) => (name in names ? (names[name] ?? []) : name));
    const event_types = Object.entries(old.event_types).flatMap(([type, allowed]) =>
      renamed(types, [type]).map((name) => [name, renamed(roles, allowed)]),
    );
    const schema = {
      ...old,
      event_types: Object.fromEntries(event_types),
      roles: Object.fromEntries(renamed(roles, Object.keys(old.roles)).map((r) => [r, "Person"])),
    };
    const version = this.schemas.push(schema);
    const renames = [...this.project.renames, { version, types, roles, attributes: {} }];
    this.project = { ...this.project, schema, schema_version: version, renames };
  }

  /** In today's names, without what was retired. */
  today({ events, version }: Pick<Stored, "events" | "version">): SceneEvent[] {
    for (const { types, roles } of this.project.renames.slice(version - 1)) {
      events = events
        .filter(({ type }) => types[type] !== null)
        .map((event) => ({
          ...event,
          type: types[event.type] ?? event.type,
          arguments: event.arguments
            .filter(({ role }) => roles[role] !== null)
            .map((argument) => ({ ...argument, role: roles[argument.role] ?? argument.role })),
        }));
    }
    return events;
  }

  handle(url: string, body: Body = {}): unknown {
    if (url.endsWith("/movies")) return this.project;
    if (url.endsWith("/hold")) return this.hold(body.count ?? 1).map((row) => this.json(row));
    if (url.endsWith("/answers")) return this.in("submitted").map((row) => this.json(row));
    const [, , , id, action] = url.split("/");
    const row = this.rows.find((each) => each.id === Number(id) && each.state !== "unoffered");
    if (!row) throw refusal(404);
    if (!action) return this.json(row);
    if (body.token && body.token !== this.json(row).token) throw refusal(409, "wrong_sentence");
    if (action === "release") return this.release(row);
    if (action === "flag") return {};
    if (!body.key || body.key !== row.lastKey) {
      this[action as "submit" | "draft" | "skip" | "resume"](row, body);
    }
    if (action === "resume") return this.json(row);
    return { revision: row.revision, ...(action === "submit" ? { id } : { state: row.state }) };
  }

  in(state: Row["state"]): Row[] {
    return this.rows.filter((row) => row.state === state);
  }

  json(row: Row): Assignment {
    const { id, state, revision, draft, answer } = row;
    return {
      id,
      queue: "annotate",
      state,
      revision,
      last_key: row.lastKey,
      token: `${this.film}${id}`,
      schema_version: this.project.schema_version,
      sentence: { id, text: `Sentence ${id} of the ${this.film} film.` },
      suggestion: null,
      suggestion_source: null,
      hints: [],
      near_misses: [],
      answers: null,
      label: null,
      draft: draft ? this.today(draft) : null,
      draft_note: draft?.note ?? "",
      draft_state: draft?.state ?? null,
      answer: answer ? { events: this.today(answer), verdict: "", note: answer.note } : null,
      correctable: Boolean(answer) && !row.movedOn,
    } as unknown as Assignment;
  }

  private hold(count: number): Row[] {
    const ended = this.in("expired").filter((row) => !row.movedOn);
    const offers = [...ended.filter((row) => row.draft), ...ended, ...this.in("unoffered")];
    const held = [...new Set([...this.in("leased"), ...offers])].slice(0, count);
    for (const row of held) row.state = "leased";
    return held;
  }

  private release(row: Row): null {
    if (row.state === "leased" && !row.draft && row !== this.in("leased")[0]) row.state = "expired";
    return null;
  }

  private submit(row: Row, body: Body): void {
    const isStale = this.isStale(row, body);
    if (isStale && (row.state !== "submitted" || row.draft)) throw refusal(409, "stale");
    const sent = this.checked(body);
    const size = (events: SceneEvent[]) => events.flatMap((e) => [e, ...e.arguments]).length;
    const events = this.today(sent);
    if (size(events) < size(sent.events)) throw refusal(409, "schema_changed");
    if (row.answer) {
      const sameEvents = JSON.stringify(events) === JSON.stringify(this.today(row.answer));
      if (sameEvents && ["", row.answer.note].includes(sent.note)) return;
      if (isStale || row.movedOn) throw refusal(409, isStale ? "stale" : "too_late");
    } else if (row.state === "skipped" || row.movedOn) throw refusal(409, "slot_gone");
    this.save(row, body, { state: "submitted", answer: sent, draft: undefined });
  }

  private draft(row: Row, body: Body): void {
    if (this.isStale(row, body)) throw refusal(409, "stale");
    if (row.state === "submitted" && row.movedOn) throw refusal(409, "too_late");
    const state = row.state === "expired" && !row.movedOn ? "leased" : row.state;
    this.save(row, body, { state, draft: this.checked(body) });
  }

  private skip(row: Row, body: Body): void {
    if (this.isStale(row, body)) throw refusal(409, "stale");
    if (row.state === "submitted") throw refusal(409, "answered");
    this.save(row, body, { state: "skipped", draft: this.checked(body) });
  }

  private resume(row: Row, body: Body): void {
    if (this.isStale(row, body)) throw refusal(409, "stale");
    if (row.state === "submitted") throw refusal(409, "answered");
    if (row.movedOn) throw refusal(409, "slot_gone");
    if (row.state === "skipped") this.save(row, body, {});
    row.state = "leased";
  }

  private isStale(row: Row, { revision = row.revision }: Body): boolean {
    return revision !== row.revision;
  }

  private checked({ events = [], note = "", state, schema_version }: Body): Stored {
    const version = schema_version ?? this.project.schema_version;
    for (const { type, arguments: fillers } of events) {
      const allowed = this.schemas[version - 1]?.event_types[type];
      if (!allowed || fillers.some(({ role }) => !allowed.includes(role))) throw refusal(400);
    }
    return { events, version, note, state };
  }

  private save(row: Row, { key = "" }: Body, changes: Partial<Row>): void {
    Object.assign(row, changes, { revision: row.revision + 1, lastKey: key });
  }
}
