import type { LinkQueueJson } from "../../shared/api-types";
import { number } from "../../shared/format";
import { useLoad } from "../../shared/hooks";
import type { PageProps } from "../../shared/types";
import { useOutbox } from "./useScenes";

/** The Link queue among a person's queues. Showing it also sends links that are still unsent. */
export function LinkCard({ page }: { page: PageProps }) {
  const { slug } = page.project;
  const { data } = useLoad<LinkQueueJson>(`/api/projects/${slug}/links`, 15_000);
  const isOpen = useOutbox(page)
    .entries()
    .some(({ draft, answer }) => draft || answer?.refusal);
  return (
    <section class="card stack" aria-label="Link">
      <div class="grow">
        <h2>Link</h2>
        <p class="muted">Confirm which character each argument means.</p>
      </div>
      <p class="stat">
        <strong>{data ? `${number(data.pending)}${data.counting ? "+" : ""}` : "–"}</strong>
        {data?.pending === 1 ? " scene" : " scenes"} to link
      </p>
      {data?.available || data?.counting || isOpen ? (
        <a class="button" href={`/p/${slug}/link`}>
          Link scenes
        </a>
      ) : (
        <p class="muted work-idle">
          {data && (data.pending ? "Pending with other people" : "Nothing waiting")}&nbsp;
        </p>
      )}
    </section>
  );
}
