import { useEffect, useState } from "preact/hooks";
import { KeyButton } from "../editor/keys";
import type { State } from "../editor/state";
import { api } from "../shared/api";
import type { OfferedPrecedentsJson, PrecedentJson } from "../shared/api-types";
import { count } from "../shared/format";
import type { Project } from "../shared/types";
import { Dialog } from "../shared/ui";
import type { Item } from "../work/store/records";
import { urlOf } from "../work/store/server";
import { Case } from "./Case";

/** A trigger that is still being stretched is not asked about. */
const SETTLE_MS = 200;
const QUIET_MS = 60_000;

/** For each project that has no precedents, when to ask again. */
const quietUntil = new Map<string, number>();

/** The precedents about the trigger in hand. They come late or not at all, and nothing waits. */
export function useOffered(project: Project, item: Item, state: State): PrecedentJson[] {
  const { focus, events, current } = state;
  const trigger = focus.step === "type" ? focus.span : events[current]?.trigger;
  const key = trigger && item.status === "open" && [trigger.start, trigger.end].join();
  const [found, setFound] = useState<Record<string, PrecedentJson[]>>({});
  useEffect(() => {
    if (!key || found[key] || Date.now() < (quietUntil.get(project.slug) ?? 0)) return;
    async function ask() {
      const url = `${urlOf(item.assignment)}/precedents`;
      const span = { start: trigger?.start, end: trigger?.end };
      const { precedents, none_yet } = await api.post<OfferedPrecedentsJson>(url, span);
      if (none_yet) quietUntil.set(project.slug, Date.now() + QUIET_MS);
      else setFound((old) => ({ ...old, [key as string]: precedents }));
    }
    const timer = setTimeout(() => ask().catch(() => {}), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [key]);
  return (key && found[key]) || [];
}

interface Props {
  project: Project;
  precedents: PrecedentJson[];
}

const cases = ({ project, precedents }: Props) =>
  precedents.map((each) => <Case key={each.id} project={project} precedent={each} />);

/** It takes only the room that is left under the sentence, so nothing moves when it comes. */
export function Offered(props: Props) {
  if (!props.precedents.length) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must take the focus
    <section class="guide-offered" aria-label="Precedents" tabIndex={0}>
      <div class="card stack">
        <h2 class="muted small">Precedents about this trigger</h2>
        {cases(props)}
      </div>
    </section>
  );
}

/** For a sentence so long that it leaves them no room. */
export function OpenOffered(props: Props) {
  const [open, setOpen] = useState(false);
  if (!props.precedents.length) return null;
  return (
    <>
      <KeyButton class="quiet guide-open" keys={["/"]} onPress={() => setOpen(true)}>
        {count(props.precedents.length, "precedent")}
      </KeyButton>
      {open && (
        <Dialog title="Precedents about this trigger" onClose={() => setOpen(false)} wide>
          {cases(props)}
        </Dialog>
      )}
    </>
  );
}
