import type { LinkQueueJson } from "../../shared/api-types";
import { number } from "../../shared/format";
import { useLoad } from "../../shared/hooks";
import type { PageProps } from "../../shared/types";
import { QueueRow, whyIdle } from "../QueueRow";
import { useOutbox } from "./useScenes";

/** The Link queue among a person's queues. Showing it also sends links that are still unsent. */
export function LinkRow({ page }: { page: PageProps }) {
  const { slug } = page.project;
  const { data } = useLoad<LinkQueueJson>(`/api/projects/${slug}/links`, 15_000);
  const isOpen = useOutbox(page)
    .entries()
    .some(({ draft, answer }) => draft || answer?.refusal);
  const isFree = data?.available || data?.counting || isOpen;
  return (
    <QueueRow
      title="Link"
      about="Confirm which character each argument means."
      count={data ? `${number(data.pending)}${data.counting ? "+" : ""}` : "–"}
      unit={data?.pending === 1 ? "scene to link" : "scenes to link"}
      href={isFree ? `/p/${slug}/link` : undefined}
      action="Link scenes"
      idle={data && whyIdle(data.pending)}
    />
  );
}
