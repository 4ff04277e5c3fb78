import type { Score } from "../shared/api-types";
import { count } from "../shared/format";
import { MEASURES, points } from "./measures";

export function FourScores({ scores }: { scores: Record<string, Score> }) {
  const { attribute_cls: whole, attribute_given_trigger: given } = scores;
  return (
    <>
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
      {whole && (
        <p class="muted" data-measure="attribute_cls">
          Attributes are scored apart: F1 <strong>{points(whole.f1)}</strong> on{" "}
          {count(whole.gold, "value")} other than a default.
          {given &&
            given.gold > 0 &&
            ` Where the trigger and type are right, it is ${points(given.f1)}.`}
        </p>
      )}
    </>
  );
}
