import { useMemo, useState } from "preact/hooks";
import { Blocks, element, useMarkdown } from "./Prose";
import type { Subject } from "./useEditor";

/** What the guidelines say of a type, or all of them while no type is chosen. */
export function Guideline({ project, type }: { project: Subject["project"]; type?: string }) {
  const blocks = useMarkdown(project.guidelines);
  const [whole, setWhole] = useState(false);
  const all = useMemo(() => blocks.flatMap((block) => unfolded(block)), [blocks]);
  const part = useMemo(() => (type ? about(blocks, type) : []), [blocks, type]);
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
      <Blocks blocks={isPart ? part : all} />
      {!project.guidelines.trim() && <p class="muted">This project has no guidelines yet.</p>}
    </section>
  );
}

const textOf = (node: Node | undefined): string => node?.textContent?.trim() ?? "";

const isName = (node: Node | undefined, type: string) =>
  textOf(node).toLowerCase() === type.toLowerCase();

/** A table is too wide for the panel, so each row becomes a heading and its cells paragraphs. */
function unfolded(block: Element, only?: string): Element[] {
  if (block.localName !== "table") return [block];
  const [head = [], ...rows] = Array.from(block.querySelectorAll("tr"), (row) => [...row.cells]);
  return rows.flatMap(([name, ...cells]) => {
    const lines = cells.flatMap((cell, index) => {
      const title = element("strong", `${textOf(head[index + 1]) || "Note"}:`);
      return textOf(cell) ? element("p", title, " ", ...cell.childNodes) : [];
    });
    if (only) return isName(name, only) ? lines : [];
    return [element("h3", textOf(name)), ...lines];
  });
}

/** The type's table row, the section or paragraph that it heads, and each item that names it. */
function about(blocks: Element[], type: string): Element[] {
  const name = new RegExp(`(?<![A-Za-z])${type.replace(/[^\p{L}\p{N} ]/gu, ".")}(?![A-Za-z])`, "u");
  const own: Element[] = [];
  const mentions: Element[] = [];
  let ownLevel = 0; // of the type's heading, while inside its section
  for (const block of blocks) {
    const tag = block.localName;
    const level = Number(/^h(\d)$/.exec(tag)?.[1] ?? 0);
    if (level && level <= ownLevel) ownLevel = 0;
    if (ownLevel) own.push(...unfolded(block));
    else if (level) ownLevel = isName(block, type) || name.test(textOf(block)) ? level : 0;
    else if (tag === "table") own.push(...unfolded(block, type));
    else if (tag === "ul" || tag === "ol") {
      const items = Array.from(block.children).filter((item) => name.test(textOf(item)));
      if (items.length) mentions.push(element(tag, ...items));
    } else if (textOf(block).search(name) === 0) own.push(block);
  }
  return [...own, ...mentions];
}
