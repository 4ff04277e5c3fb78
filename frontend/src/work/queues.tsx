import "./work.css";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { apiOf } from "../shared/api";
import { count, number } from "../shared/format";
import { useLoad } from "../shared/hooks";
import type { PageProps } from "../shared/types";
import { Empty, Notice } from "../shared/ui";
import type { Leases } from "./store/leases";
import type { Queue, Queues } from "./types";
import { SaveState } from "./Unsent";
import { useWorkbench } from "./useWorkbench";

export const QUEUES: Record<Queue, { title: string; about: string }> = {
  filter: { title: "Filter", about: "Keep or discard the sentences that a template matched." },
  annotate: { title: "Annotate", about: "Mark each event's trigger, type and arguments." },
  adjudicate: { title: "Adjudicate", about: "Settle the sentences on which two people differ." },
  audit: { title: "Audit", about: "Take a second look at accepted labels." },
};

const COUNT_EVERY_MS = 3000;

/** The counts, fetched again after answers go through, but no faster than people read them. */
export function useQueues(page: PageProps, everyMs = 0) {
  const load = useLoad<Queues>(`${apiOf(page.project)}/queues`, everyMs);
  const [stale, setStale] = useState(false);
  const waiting = useWorkbench(page).bench.waiting().length;
  useLayoutEffect(() => {
    if (waiting) setStale(true);
  }, [waiting, stale]);
  useEffect(() => {
    if (!stale) return;
    const timer = setTimeout(() => {
      setStale(false);
      load.reload();
    }, COUNT_EVERY_MS);
    return () => clearTimeout(timer);
  }, [stale]);
  return load;
}

export function QueueHeader(props: {
  page: PageProps;
  queue: Queue;
  children?: ComponentChildren;
}) {
  const { data } = useQueues(props.page);
  return (
    <header class="row work-header">
      <h1>{QUEUES[props.queue].title}</h1>
      {props.children}
      <span class="grow" />
      <SaveState page={props.page} />
      {data && (
        <span class="muted num">
          <span class="nowrap">{number(data.answered_today)} answered today ·</span>{" "}
          <span class="nowrap">{number(data[props.queue].pending)} at this stage</span>
        </span>
      )}
    </header>
  );
}

interface IdleProps {
  page: PageProps;
  queue: Queue;
  leases: Leases;
}

/** What stands in for a sentence when there is none to show. */
export function Idle(props: IdleProps) {
  const { leases, page } = props;
  const { bench, trouble } = useWorkbench(page);
  if (leases.error?.status === 403) return <Drained {...props} />;
  const problem = leases.error?.message || trouble;
  if (problem) return <Notice kind="warn">{problem} This page keeps trying by itself.</Notice>;
  if (!leases.isDrained || bench.waiting().length) return <p class="loading">Loading…</p>;
  return <Drained {...props} />;
}

/** Work that others hold is pending, which is not the same as finished. */
function Drained({ page, queue, leases }: IdleProps) {
  const { data } = useQueues(page, 5000);
  if (!data) return null;
  const { slug, role } = page.project;
  if (data.must_practise) return <PractiseFirst slug={slug} />;
  if (leases.error)
    return (
      <Empty title="This queue is not open to you">
        <p>{leases.error.message}</p>
        <a href={`/p/${slug}/work`}>Go to your work</a>
      </Empty>
    );
  const { pending } = data[queue];
  const elsewhere = (Object.keys(QUEUES) as Queue[]).filter(
    (q) => q !== queue && data[q].available,
  );
  return (
    <Empty
      title={pending ? "Work is pending, but none is free for you now" : `Nothing to ${queue}`}
    >
      <p>
        {pending > 0 &&
          `${count(pending, "sentence is", "sentences are")} held by others or waiting for another person. `}
        Anything that comes up for you will appear here by itself.
      </p>
      <div class="row">
        {elsewhere.map((other, index) => (
          <a key={other} class={index ? "button" : "button primary"} href={`/p/${slug}/${other}`}>
            Go and {other}
          </a>
        ))}
        {!elsewhere.length && !pending && role === "admin" && (
          <a class="button primary" href={`/p/${slug}/scripts`}>
            Upload a script
          </a>
        )}
      </div>
    </Empty>
  );
}

export function PractiseFirst({ slug }: { slug: string }) {
  return (
    <Empty title="Practice comes first">
      <p>This project asks everyone to pass a few sentences with known answers before labelling.</p>
      <a class="button primary" href={`/p/${slug}/practice`}>
        Start practice
      </a>
    </Empty>
  );
}
