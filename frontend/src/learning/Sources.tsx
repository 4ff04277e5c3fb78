import { useEffect } from "preact/hooks";
import type { SourceJson, SourcesJson } from "../shared/api-types";
import { count, number, percent } from "../shared/format";
import { useLoad } from "../shared/hooks";
import { useStore } from "../shared/store";
import { Head } from "../shared/ui";
import { points } from "./measures";
import { modelChanges } from "./RetrainCard";
import { sourceName } from "./sourceNames";

/** Every source of suggestions, with its scores on dev and how often people accept it. */
export function Sources({ url }: { url: string }) {
  const load = useLoad<SourcesJson>(url, 30_000);
  const changes = useStore(modelChanges);
  useEffect(() => void (load.loading || load.reload()), [changes]);
  const { data } = load;
  if (!data?.sources.length) return null;
  return (
    <section class="stack" aria-label="Sources of suggestions">
      <h2>Sources of suggestions</h2>
      <p class="muted">{whoWins(data)}</p>
      <div class="card flush">
        <table class="stacks">
          <Head
            names={["Source"]}
            figures={["Trigger F1", "Argument F1", "Scored on", "Shown", "Accepted unchanged"]}
          />
          <tbody>
            {data.sources.map((row) => (
              <Row key={`${row.source} ${row.version}`} {...row} />
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}

function whoWins({ dev_decides, dev_sentences, live_chosen }: SourcesJson): string {
  const rule =
    "Annotators get the first choice, or the next one where that has not read a sentence.";
  if (live_chosen) return `${rule} An admin chose the live model, so it comes before better ones.`;
  if (dev_decides) return `${rule} The best on dev comes first, after any imported suggestions.`;
  return `${rule} Once dev films have 50 accepted sentences with 25 events, the best on dev comes first. They have ${count(dev_sentences, "sentence")}, so dev decides nothing yet.`;
}

function Row({ source, version, place, scores, sentences, earlier, shown, unchanged }: SourceJson) {
  const isHints = source === "template";
  return (
    <tr>
      <td>
        {sourceName(source, version)}{" "}
        {place && (
          <span class={place === 1 ? "badge ok" : "badge"}>
            {["First", "Second", "Third", "Fourth"][place - 1]} choice
          </span>
        )}
      </td>
      <td class="num" data-name="Trigger F1">
        {points(scores?.trigger_cls?.f1)}
      </td>
      <td class="num" data-name="Argument F1">
        {isHints ? <span class="muted">triggers only</span> : points(scores?.argument_cls?.f1)}
      </td>
      <td class="num" data-name="Scored on">
        {scores && sentences ? count(sentences, "sentence") : <span class="muted">not yet</span>}
        {earlier && sentences > 0 && <span class="muted">, when trained</span>}
      </td>
      <td class="num" data-name="Shown">
        {number(shown)}
      </td>
      <td class="num" data-name="Accepted unchanged">
        {percent(shown ? unchanged / shown : null)}
      </td>
    </tr>
  );
}
