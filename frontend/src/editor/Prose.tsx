import "./prose.css";
import type { ComponentChildren } from "preact";
import type { Block } from "./markdown";

const INLINE =
  /\\([!-/:-@[-`{-~])|`([^`]+)`|\*\*(.+?)\*\*|\*([^\s*][^*]*)\*|\b_([^_]+)_\b|\[([^[\]]+)\]\(([^()\s]+)\)/g;

/** Elements are built from the text, never parsed from it, so no markup can get in. */
export function inline(text: string): ComponentChildren[] {
  const parts: ComponentChildren[] = [];
  let at = 0;
  for (const match of text.matchAll(INLINE)) {
    const [whole, escaped, code, bold, starred, scored, label, url = ""] = match;
    const stressed = starred ?? scored;
    parts.push(text.slice(at, match.index));
    at = match.index + whole.length;
    if (code) parts.push(<code>{code}</code>);
    else if (bold) parts.push(<strong>{inline(bold)}</strong>);
    else if (stressed) parts.push(<em>{inline(stressed)}</em>);
    else if (label && /^(https?:|mailto:|\/)/i.test(url)) {
      parts.push(
        <a href={url} target="_blank" rel="noreferrer">
          {inline(label)}
        </a>,
      );
    } else parts.push(escaped ?? whole);
  }
  return [...parts, text.slice(at)];
}

export function Prose({ blocks }: { blocks: Block[] }) {
  return <div class="prose">{blocks.map(draw)}</div>;
}

function draw(block: Block): ComponentChildren {
  switch (block.kind) {
    case "heading": {
      const Heading = block.level <= 2 ? "h2" : "h3";
      return <Heading dir="auto">{inline(block.text)}</Heading>;
    }
    case "paragraph":
      return <p dir="auto">{inline(block.text)}</p>;
    case "quote":
      return <blockquote dir="auto">{inline(block.text)}</blockquote>;
    case "code":
      return <pre>{block.text}</pre>;
    case "rule":
      return <hr />;
    case "list": {
      const List = block.ordered ? "ol" : "ul";
      return (
        <List dir="auto">
          {block.items.map((item, index) => (
            <li key={index}>
              {inline(item.text)}
              {item.inner.map(draw)}
            </li>
          ))}
        </List>
      );
    }
    case "table":
      return (
        <table>
          <thead>
            <tr>
              {block.head.map((cell, index) => (
                <th key={index}>{inline(cell)}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {block.rows.map((row, index) => (
              <tr key={index}>
                {row.map((cell, place) => (
                  <td key={place}>{inline(cell)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      );
  }
}
