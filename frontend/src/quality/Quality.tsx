import { useQuery } from "../shared/router";
import type { PageProps } from "../shared/types";
import { PageHeader } from "../shared/ui";
import { ByPart, Overall } from "./Agreement";
import { Audits } from "./Audits";
import { Hours } from "./Hours";
import { Links } from "./Links";
import { People } from "./People";
import { PracticeSetup } from "./PracticeSetup";
import { Pilots } from "./pilots/Pilots";

const TABS = [
  { key: "agreement", name: "Agreement", Panel: Overall },
  { key: "types", name: "Types and roles", Panel: ByPart },
  { key: "audits", name: "Audits", Panel: Audits },
  { key: "links", name: "Links", Panel: Links },
  { key: "people", name: "People", Panel: People },
  { key: "hours", name: "Hours", Panel: Hours },
  { key: "pilots", name: "Pilots", Panel: Pilots },
  { key: "practice", name: "Practice", Panel: PracticeSetup },
] as const;

export default function Quality({ project }: PageProps) {
  const [query] = useQuery();
  const open = TABS.find((tab) => tab.key === query.tab) ?? TABS[0];
  return (
    <>
      <PageHeader
        title="Quality"
        about="How far the labels can be trusted, and how to mend them."
      />
      <nav class="tabs" aria-label="Quality">
        {TABS.map(({ key, name }) => (
          <a key={key} href={`?tab=${key}`} aria-current={key === open.key ? "page" : undefined}>
            {name}
          </a>
        ))}
      </nav>
      <open.Panel project={project} />
    </>
  );
}
