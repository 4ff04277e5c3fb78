import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { ApiError, apiOf, reasonOf, retriedApi } from "../../shared/api";
import type { PageProps, SceneEvent } from "../../shared/types";
import { LocalStore, prefixOf } from "../../work/storage";
import type { Marks } from "../../work/store/records";

const RETRY_MS = 4000;

/** A person's work on one sentence of a pilot. It stays in local storage until the server has it. */
export interface Entry {
  id: number;
  text: string;
  marks: Marks;
  /** Set once they have submitted. */
  events?: SceneEvent[];
  refusal?: string;
}

/** Keeps marks and answers through reloads and outages, and sends answers until they arrive. */
export function useAnswers(page: PageProps, onSent: () => unknown) {
  const url = `${apiOf(page.project)}/pilots/work`;
  const store = useMemo(() => new LocalStore<Entry>(page, "pilot"), [url]);
  const [, setTurn] = useState(0);
  const [trouble, setTrouble] = useState("");
  const redraw = () => setTurn((turn) => turn + 1);
  // An answer leaves the storage once it is sent, which must not bring its sentence back.
  const answered = useRef(new Set<number>()).current;
  const isSending = useRef(false);
  const unsent = () => store.all().filter((entry) => entry.events && !entry.refusal);
  for (const { id, events } of store.all()) if (events) answered.add(id);

  function keep(entry: Entry) {
    store.set(String(entry.id), entry);
    if (entry.events) answered.add(entry.id);
    redraw();
  }

  function forget(id: number) {
    store.remove(String(id));
    redraw();
  }

  async function sendOne(entry: Entry) {
    const { id, events, marks } = entry;
    try {
      const { seconds, schemaVersion } = marks;
      await retriedApi.post(`${url}/${id}`, { events, seconds, schema_version: schemaVersion });
      forget(id);
    } catch (error) {
      if (!(error instanceof ApiError && [400, 404, 409].includes(error.status))) throw error;
      // What the server finds wrong with the marks can be mended, so they go back to the editor.
      if (error.status === 400) answered.delete(id);
      keep({ ...entry, events: error.status === 400 ? undefined : events, refusal: error.message });
    }
  }

  async function send() {
    if (isSending.current) return;
    if (!unsent().length) return setTrouble("");
    isSending.current = true;
    try {
      for (let next = unsent()[0]; next; next = unsent()[0]) await sendOne(next);
      setTrouble("");
      onSent();
    } catch (error) {
      setTrouble(reasonOf(error));
    }
    isSending.current = false;
  }

  useEffect(() => {
    send();
    const timer = setInterval(send, RETRY_MS);
    function onStorage({ key, oldValue, newValue }: StorageEvent) {
      if (!key?.startsWith(`${prefixOf(page)}pilot/`)) return;
      const entry: Entry | null = JSON.parse(newValue ?? oldValue ?? "null");
      if (entry?.events) answered.add(entry.id);
      redraw();
    }
    const warn = (event: Event) => store.isDurable || event.preventDefault();
    addEventListener("storage", onStorage);
    addEventListener("beforeunload", warn);
    return () => {
      clearInterval(timer);
      removeEventListener("storage", onStorage);
      removeEventListener("beforeunload", warn);
    };
  }, [store]);

  return {
    answered,
    trouble,
    unsent: unsent().length,
    refused: store.all().filter((entry) => entry.events && entry.refusal),
    get: (id: number) => store.get(String(id)),
    keep,
    forget,
    send,
  };
}

export type Answers = ReturnType<typeof useAnswers>;
