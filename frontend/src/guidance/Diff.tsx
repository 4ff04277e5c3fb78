import "./guidance.css";
import type { GuidelinesChangesJson, PassageJson } from "../shared/api-types";

/** The passages that changed, under their sections' headings. */
export function Diff({ changes: { passages } }: { changes: GuidelinesChangesJson }) {
  if (!passages.length) return <p class="muted">The wording is the same.</p>;
  return (
    <div class="guide-diff">
      {passages.map((passage, index) => (
        <div key={index}>
          {passage.heading !== passages[index - 1]?.heading && passage.heading && (
            <h3 dir="auto">{passage.heading}</h3>
          )}
          <p dir="auto">{passage.pieces.map(piece)}</p>
        </div>
      ))}
      <p class="muted small">
        <ins>Underlined</ins> is new, and <del>struck out</del> is gone.
      </p>
    </div>
  );
}

function piece({ kind, text }: PassageJson["pieces"][number], index: number) {
  if (kind === "same") return text;
  const [Tag, words] = [kind === "added" ? "ins" : "del", text.trimStart()] as const;
  return [text.slice(0, text.length - words.length), <Tag key={index}>{words}</Tag>];
}
