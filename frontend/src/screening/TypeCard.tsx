import { number, percent } from "../shared/format";
import { TypeBadge } from "../shared/Marked";
import type { Project } from "../shared/types";
import { Head } from "../shared/ui";
import type { Draft, Figures, Recall, Template } from "./types";

interface Props {
  project: Project;
  type: string;
  templates: Template[];
  recall: Recall | undefined;
  onEdit: (draft: Draft) => void;
}

export const interval = (recall: Recall) => `${percent(recall.low)} to ${percent(recall.high)}`;

export function TypeCard({ project, type, templates, recall, onEdit }: Props) {
  return (
    <section class="card flush template-type" aria-label={type}>
      <header class="row">
        <h2>
          <TypeBadge project={project} type={type} />
        </h2>
        <span class="muted grow">
          {recall?.estimate != null && (
            <>
              Recall about <strong>{percent(recall.estimate)}</strong> ({interval(recall)}), from{" "}
              {number(recall.caught)} labelled hits and {number(recall.missed)} missed in the sample
            </>
          )}
        </span>
        <button type="button" class="small" onClick={() => onEdit({ type, pattern: "" })}>
          Add a template
        </button>
      </header>
      {templates.length ? (
        <table>
          <Head
            names={["Pattern"]}
            figures={["Hits", "Only here", "Kept", "Right type", "Precision"]}
          />
          <tbody>
            {templates.map((template) => (
              <tr key={template.id}>
                <td>
                  <button type="button" class="pattern" dir="auto" onClick={() => onEdit(template)}>
                    <Pattern source={template.pattern} />
                  </button>
                </td>
                {cells(template.figures).map((cell, index) => (
                  <td class="num" key={index}>
                    {cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      ) : (
        <p class="muted">No template looks for this type yet.</p>
      )}
    </section>
  );
}

/** Exceptions go on a quieter line of their own, and long lists may wrap at their slashes. */
function Pattern({ source }: { source: string }) {
  const at = source.search(/ (but not|except) |$/);
  const wrappable = (text: string) =>
    text.split(/(?<=\/)/).flatMap((piece, index) => [piece, <wbr key={index} />]);
  return (
    <>
      {wrappable(source.slice(0, at))}
      {at < source.length && <span class="muted">{wrappable(source.slice(at))}</span>}
    </>
  );
}

function cells(figures: Figures | null): string[] {
  if (!figures) return Array(5).fill("–");
  const share = (part: number, all: number) => (all ? `${number(part)} of ${number(all)}` : "–");
  return [
    number(figures.hits),
    number(figures.alone),
    share(figures.kept, figures.kept + figures.discarded),
    share(figures.right, figures.accepted),
    percent(figures.precision),
  ];
}
