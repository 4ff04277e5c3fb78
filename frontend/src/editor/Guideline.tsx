import { useMemo, useState } from "preact/hooks";
import { type Block, parseMarkdown } from "./markdown";
import { Prose } from "./Prose";
import type { Subject } from "./useEditor";

/** What the guidelines say of a type, or all of them while no type is chosen. */
export function Guideline({ project, type }: { project: Subject["project"]; type?: string }) {
  const blocks = useMemo(() => parseMarkdown(project.guidelines), [project.guidelines]);
  const [whole, setWhole] = useState(false);
  const part = type ? about(blocks, type) : [];
  const isPart = part.length > 0 && !whole;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must take the focus
    <section class="card ed-guideline" aria-label="Guideline" tabIndex={0}>
      <div class="row spread">
        <h2>{isPart ? type : "Guidelines"}</h2>
        {part.length > 0 && (
          <button type="button" class="link small" onClick={() => setWhole(!whole)}>
            {whole ? `Only ${type}` : "Show all"}
          </button>
        )}
      </div>
      <Prose blocks={isPart ? part : blocks.flatMap((block) => unfolded(block))} />
      {!blocks.length && <p class="muted">This project has no guidelines yet.</p>}
    </section>
  );
}

const isName = (text: string, type: string) =>
  text.replace(/[*_`]/g, "").trim().toLowerCase() === type.replace(/[*_`]/g, "").toLowerCase();

/** A table is too wide for the panel, so each row becomes a heading and its cells paragraphs. */
function unfolded(block: Block, only?: string): Block[] {
  if (block.kind !== "table") return [block];
  return block.rows.flatMap(([name = "", ...cells]): Block[] => {
    const lines = cells.flatMap((cell, index): Block[] =>
      cell ? [{ kind: "paragraph", text: `**${block.head[index + 1] || "Note"}:** ${cell}` }] : [],
    );
    if (only) return isName(name, only) ? lines : [];
    return [{ kind: "heading", level: 3, text: name }, ...lines];
  });
}

/** The type's table row, the section or paragraph that it heads, and each item that names it. */
function about(blocks: Block[], type: string): Block[] {
  const name = new RegExp(`(?<![A-Za-z])${type.replace(/[^\p{L}\p{N} ]/gu, ".")}(?![A-Za-z])`, "u");
  const own: Block[] = [];
  const mentions: Block[] = [];
  let level = 0;
  for (const block of blocks) {
    if (block.kind === "heading" && block.level <= level) level = 0;
    if (level) own.push(...unfolded(block));
    else if (block.kind === "heading") {
      if (isName(block.text, type) || name.test(block.text)) level = block.level;
    } else if (block.kind === "table") own.push(...unfolded(block, type));
    else if (block.kind === "list") {
      const items = block.items.filter((item) => name.test(item.text));
      if (items.length) mentions.push({ ...block, items });
    } else if ("text" in block && block.text.replace(/^[\s*_]+/, "").search(name) === 0)
      own.push(block);
  }
  return [...own, ...mentions];
}
