import type { PilotWorkJson } from "../../shared/api-types";
import { count } from "../../shared/format";
import { useLoad } from "../../shared/hooks";
import type { PageProps } from "../../shared/types";
import { Notice } from "../../shared/ui";
import { useAnswers } from "./useAnswers";

/** Tells a person that a pilot waits. Showing it also sends answers that are still unsent. */
export function PilotNotice({ page }: { page: PageProps }) {
  const { slug } = page.project;
  const load = useLoad<PilotWorkJson>(`/api/projects/${slug}/pilots/work?count=0`, 15_000);
  const { refused } = useAnswers(page, load.reload);
  const waiting = load.data?.waiting;
  if (!waiting && !refused.length) return null;
  return (
    <Notice>
      {waiting
        ? `A pilot has ${count(waiting, "sentence")} for you.`
        : "One of your answers in a pilot was not saved."}{" "}
      <a href={`/p/${slug}/pilot`}>Go to the pilot</a>
    </Notice>
  );
}
