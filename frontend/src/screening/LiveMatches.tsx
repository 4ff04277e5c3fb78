import { useState } from "preact/hooks";
import { count, number, percent } from "../shared/format";
import { Marked } from "../shared/Marked";
import type { Project } from "../shared/types";
import type { Example, Found } from "./types";

export function LiveMatches(props: { project: Project; type: string; preview: Found }) {
  const { project, type, preview } = props;
  const [wantLeftOut, setLeftOut] = useState(false);
  const leftOut = wantLeftOut && preview.excepted > 0;
  if (!preview.searched) {
    return <p class="muted">The pattern is well formed. Upload a script to see its matches.</p>;
  }
  return (
    <>
      <p class="muted" role="status">
        Matches {number(preview.hits)} of {count(preview.searched, "sentence")} from training films
        ({percent(preview.hits / preview.searched, 1)}); {number(preview.new)} new to the templates.
        {preview.next !== null && " Searching on…"}
      </p>
      {preview.excepted > 0 && (
        <div class="tabs">
          <button type="button" aria-pressed={!leftOut} onClick={() => setLeftOut(false)}>
            Matched
          </button>
          <button type="button" aria-pressed={leftOut} onClick={() => setLeftOut(true)}>
            Left out by “but not” ({number(preview.excepted)})
          </button>
        </div>
      )}
      <Examples
        project={project}
        type={type}
        examples={leftOut ? preview.left_out : preview.sentences}
      />
    </>
  );
}

export function Examples(props: { project: Project; type: string; examples: Example[] }) {
  const { project, type, examples } = props;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the list scrolls, so keys must reach it
    <ul class="template-examples" tabIndex={0} aria-label="Matching sentences">
      {examples.map((example) => (
        <li key={example.id}>
          <Marked
            project={project}
            text={example.text}
            events={example.spans.map((trigger) => ({ type, trigger, arguments: [] }))}
            labels={false}
          />{" "}
          <bdi class="muted small">{example.film}</bdi>{" "}
          {example.new && <span class="badge info">new</span>}
        </li>
      ))}
    </ul>
  );
}
