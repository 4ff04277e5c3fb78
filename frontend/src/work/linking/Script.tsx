import { type ComponentChildren, Fragment } from "preact";
import { useState } from "preact/hooks";
import { Key, useKeys } from "../../editor/keys";
import type { LinkSceneJson, LinkSentenceJson } from "../../shared/api-types";
import { count, cut, sceneName } from "../../shared/format";
import { Marked } from "../../shared/Marked";
import type { Project } from "../../shared/types";

const BEFORE = 3; // lines that show before one to link
const AFTER = 1;

interface Props {
  project: Project;
  scene: LinkSceneJson;
  /** What goes under a sentence that is to be linked. */
  children: (sentence: LinkSentenceJson) => ComponentChildren;
}

/** The scene's text. Lines that are far from any event are folded away. */
export function Script({ project, scene: { lines, sentences }, children }: Props) {
  const [isWhole, setWhole] = useState(false);
  useKeys((key) => {
    if (key === ".") setWhole(!isWhole);
    return key === ".";
  });
  const isNear = (index: number) =>
    sentences.some(({ line }) => index >= line - BEFORE && index <= line + AFTER);
  // A cue shows and folds with its speech.
  const isShown = (index: number) =>
    isWhole ||
    isNear(lines[index]?.kind === "cue" ? index + 1 : index) ||
    sentences.some(({ line }) => line === index);

  function paragraph(text: string, own: LinkSentenceJson[]) {
    const ends = own.map((sentence) => sentence.start + Array.from(sentence.text).length);
    return own.map((sentence, n) => (
      <Fragment key={sentence.id}>
        <p class="link-text" dir="auto">
          <span class="muted">{cut(text, { start: ends[n - 1] ?? 0, end: sentence.start })}</span>
          <Marked project={project} text={sentence.text} events={sentence.events} labels={false} />
          {n === own.length - 1 && (
            <span class="muted">{cut(text, { start: ends[n] ?? 0, end: text.length })}</span>
          )}
        </p>
        {children(sentence)}
      </Fragment>
    ));
  }

  function fold(first: number) {
    const end = lines.findIndex((_, index) => index > first && isShown(index));
    return (
      <button
        key={first}
        type="button"
        class="quiet small link-fold"
        onClick={() => setWhole(true)}
      >
        Show {count((end < 0 ? lines.length : end) - first, "more line")} <Key name="." />
      </button>
    );
  }

  return (
    <div class="link-script">
      {lines.map(({ kind, text, number, heading }, index) => {
        if (!isShown(index)) return (!index || isShown(index - 1)) && fold(index);
        const own = sentences.filter(({ line }) => line === index);
        const above = lines
          .slice(0, index)
          .filter((_, n) => isShown(n))
          .at(-1);
        const opens = above?.number !== number || above?.heading !== heading;
        return (
          <Fragment key={index}>
            {opens && <h3 dir="auto">{sceneName({ number, heading })}</h3>}
            {own.length ? (
              paragraph(text, own)
            ) : (
              <p class="muted" data-kind={kind} dir="auto">
                {text}
              </p>
            )}
          </Fragment>
        );
      })}
    </div>
  );
}
