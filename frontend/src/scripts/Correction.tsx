import { useState } from "preact/hooks";
import { api } from "../shared/api";
import { useAction } from "../shared/hooks";
import { Notice } from "../shared/ui";
import { KINDS, type Paragraph } from "./types";

interface Props {
  url: string;
  paragraph: Paragraph;
  onChange: () => Promise<unknown>;
}

/** Where a cut may fall: at each word, and after each Chinese or Japanese stop. */
const WORD = /[^\s。！？，；]+[。！？，；”」]*\s*|[\s。！？，；]+/gu;

export function Correction({ url, paragraph, onChange }: Props) {
  const saving = useAction();
  const hasCuts = paragraph.sentences.length > 0;
  const [splitting, setSplitting] = useState(false);
  const cutting = hasCuts && !splitting;
  const send = (change: object) =>
    saving.busy ||
    saving.run(() => api.patch(url, { ...change, revision: paragraph.revision }).finally(onChange));

  const starts = paragraph.sentences.map((sentence) => sentence.start);
  function pick(start: number) {
    const toggled = starts.includes(start) ? starts.filter((s) => s !== start) : [...starts, start];
    send(cutting ? { starts: toggled } : { split_at: start });
    setSplitting(false);
  }

  let offset = 0;
  const words = (paragraph.text.match(WORD) ?? []).map((text) => {
    const start = offset;
    offset += Array.from(text).length;
    return { text, start };
  });

  return (
    <div class="script-correction stack tight">
      <fieldset class="row">
        <legend class="sr-only">Kind</legend>
        {KINDS.map((kind) => (
          <button
            type="button"
            class="small"
            aria-pressed={kind === paragraph.kind}
            onClick={() => send({ kind })}
          >
            {kind}
          </button>
        ))}
      </fieldset>
      {(cutting || splitting) && (
        <>
          <p class="muted small">
            {cutting
              ? "Click a word to start a sentence there, or to undo that cut."
              : "Click the word that starts the new paragraph."}
          </p>
          <p class="script-words" dir="auto">
            {words.map(({ text, start }) => (
              <button
                key={start}
                type="button"
                disabled={start === 0}
                aria-pressed={cutting ? starts.includes(start) : undefined}
                onClick={() => pick(start)}
              >
                {text}
              </button>
            ))}
          </p>
        </>
      )}
      {paragraph.kind !== "heading" && (
        <div class="row">
          <button
            type="button"
            class="small"
            aria-pressed={splitting}
            onClick={() => setSplitting(!splitting)}
          >
            Split the paragraph
          </button>
          <button type="button" class="small" onClick={() => send({ join: "above" })}>
            Join to the one above
          </button>
        </div>
      )}
      <Notice kind="error">{saving.error}</Notice>
    </div>
  );
}
