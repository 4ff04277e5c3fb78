import type { Score } from "../shared/api-types";
import { MEASURES, points } from "./measures";

export function FourScores({ scores }: { scores: Record<string, Score> }) {
  return (
    <div class="grid learn-scores">
      {MEASURES.map(([key, name]) => (
        <div class="stat" key={key} data-measure={key}>
          <strong>{points(scores[key]?.f1)}</strong>
          {name} F1
          <span class="small">
            Precision {points(scores[key]?.precision)}, recall {points(scores[key]?.recall)}
          </span>
        </div>
      ))}
    </div>
  );
}
