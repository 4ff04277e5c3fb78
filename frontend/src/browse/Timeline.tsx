import { useState } from "preact/hooks";
import type { SceneJson } from "../shared/api-types";
import { typeColour } from "../shared/colours";
import { number, sceneName } from "../shared/format";
import type { Project } from "../shared/types";

const MOST_COLUMNS = 160;
const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);

interface Props {
  project: Project;
  scenes: SceneJson[];
  /** The first and last scene on the page below. */
  reading: [number, number];
  onType: (type: string) => void;
  onScene: (index: number) => void;
}

/** A lane for each type. In a long film, a column stands for several scenes. */
export function Timeline({ project, scenes, reading, onType, onScene }: Props) {
  const [pointed, setPointed] = useState<number>();
  const step = Math.ceil(scenes.length / MOST_COLUMNS);
  const columns = Array.from({ length: Math.ceil(scenes.length / step) }, (_, column) =>
    scenes.slice(column * step, (column + 1) * step),
  );
  const lanes = Object.keys(project.schema.event_types)
    .map((type) => {
      const tally = (kind: "accepted" | "repeated" | "suggested") =>
        columns.map((some) => sum(some.map((scene) => scene[kind][type] ?? 0)));
      const accepted = tally("accepted");
      const others = [tally("repeated"), tally("suggested")];
      const all = accepted.map((own, x) => own + sum(others.map((counts) => counts[x] ?? 0)));
      return { type, accepted, all, more: sum(others.flat()) };
    })
    .filter((lane) => sum(lane.all));
  if (!lanes.length) return <p class="muted">No events to show.</p>;
  const highest = Math.max(...lanes.map((lane) => Math.max(...lane.all)));
  // By the square root, so that a single event still shows beside a battle.
  const bars = (values: number[]) =>
    values.map((n, x) => (n ? `M${x + 0.1} 1v-${Math.sqrt(n / highest)}h.8V1z` : "")).join("");
  const sceneAt = (event: MouseEvent) => {
    const { left, width } = (event.currentTarget as Element).getBoundingClientRect();
    const column = Math.floor(((event.clientX - left) / width) * columns.length);
    return Math.min(Math.max(column, 0), columns.length - 1) * step;
  };
  const holds = (kind: "repeated" | "suggested") =>
    scenes.some((scene) => Object.keys(scene[kind]).length);
  const pale = [
    holds("suggested") && "suggestions",
    holds("repeated") && "repeats of a sentence that is counted where it is labelled",
  ]
    .filter(Boolean)
    .join(", and ");
  const under = pointed === undefined ? undefined : scenes[pointed];
  return (
    <>
      <div class="film-timeline">
        {lanes.map(({ type, accepted, all, more }) => (
          <div key={type}>
            <button type="button" class="quiet small" onClick={() => onType(type)}>
              {type}
            </button>
            <svg
              role="img"
              aria-label={`${type} by scene`}
              viewBox={`0 0 ${columns.length} 1`}
              preserveAspectRatio="none"
              style={{ color: typeColour(project, type) }}
              onPointerMove={(event) => setPointed(sceneAt(event))}
              onPointerLeave={() => setPointed(undefined)}
              onPointerUp={(event) => onScene(sceneAt(event))}
            >
              <rect x={reading[0] / step} width={(reading[1] + 1 - reading[0]) / step} height="1" />
              <path d={bars(all)} opacity="0.35" />
              <path d={bars(accepted)} />
            </svg>
            <span class="num small">
              {number(sum(accepted))}
              {more > 0 && <span class="muted"> + {number(more)}</span>}
            </span>
          </div>
        ))}
      </div>
      <p class="muted small film-pointed">
        {under
          ? sceneName(under)
          : `Events by scene, from start to end. Click to read there.${pale && ` Pale bars and “+” are ${pale}.`}`}
      </p>
    </>
  );
}
