interface Props {
  title: string;
  about: string;
  /** How many wait, and what they are. */
  count: string;
  unit: string;
  /** Where the work is, if some is free for this person. Otherwise `idle` says why not. */
  href?: string;
  action?: string;
  idle?: string;
  isNext?: boolean;
}

export const whyIdle = (pending: number) =>
  pending ? "Pending with other people" : "Nothing waiting";

/** One queue in the list of a person's work. */
export function QueueRow({ title, about, count, unit, href, action = title, idle, isNext }: Props) {
  return (
    <section aria-label={title}>
      <div>
        <h2>{title}</h2>
        <p class="muted">{about}</p>
      </div>
      <p class="stat">
        <strong>{count}</strong> {unit}
      </p>
      {href ? (
        <a class={isNext ? "button primary" : "button"} href={href}>
          {action}
        </a>
      ) : (
        <p class="muted">{idle}</p>
      )}
    </section>
  );
}
