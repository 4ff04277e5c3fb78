export type Block =
  | { kind: "heading"; level: number; text: string }
  | { kind: "paragraph" | "quote" | "code"; text: string }
  | { kind: "list"; ordered: boolean; items: Item[] }
  | { kind: "table"; head: string[]; rows: string[][] }
  | { kind: "rule" };

export interface Item {
  text: string;
  inner: Block[];
}

const HEADING = /^(#{1,6})\s+(.*)/;
const BULLET = /^ ?(?:[-*+]|(\d+)[.)])\s+(.*)/;
const RULE = /^(?:-{3,}|\*{3,}|_{3,})\s*$/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;
const FENCE = "```";
const MAX_DEPTH = 6;

const cells = (line: string): string[] =>
  line
    .trim()
    .replace(/^\||\|$/g, "")
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim());

/** The Markdown that guidelines need. HTML is not part of it, and stays text. */
export const parseMarkdown = (source: string): Block[] => parse(source.split(/\r\n?|\n/), 0);

function parse(lines: string[], depth: number): Block[] {
  const blocks: Block[] = [];
  let at = 0;
  const line = (ahead = 0) => lines[at + ahead] ?? "";
  function takeWhile(test: (text: string) => unknown): string[] {
    const from = at;
    while (at < lines.length && test(line())) at++;
    return lines.slice(from, at);
  }
  const atTable = () => line().includes("|") && TABLE_RULE.test(line(1));
  const atItem = () => depth < MAX_DEPTH && BULLET.exec(line());
  const isProse = (text: string) =>
    text.trim() && !/^(#{1,6}\s|>|```)/.test(text) && !RULE.test(text) && !atItem() && !atTable();

  function takeItem(first: string): Item {
    at++;
    const text = [first, ...takeWhile((next) => isProse(next) && !BULLET.test(next.trim()))];
    const inner = takeWhile((next) => /^( {2}|\t)/.test(next) || !next.trim());
    const indent = inner.find((next) => next.trim())?.search(/\S/) ?? 0;
    const outdented = inner.map((next) => next.slice(Math.min(indent, next.search(/\S|$/))));
    return { text: text.join(" "), inner: parse(outdented, depth + 1) };
  }

  while (at < lines.length) {
    const heading = HEADING.exec(line());
    const bullet = atItem();
    if (!line().trim()) at++;
    else if (line().startsWith(FENCE)) {
      at++;
      blocks.push({ kind: "code", text: takeWhile((text) => !text.startsWith(FENCE)).join("\n") });
      at++;
    } else if (heading) {
      blocks.push({ kind: "heading", level: heading[1]?.length ?? 1, text: heading[2] ?? "" });
      at++;
    } else if (RULE.test(line())) {
      blocks.push({ kind: "rule" });
      at++;
    } else if (atTable()) {
      const [head = [], , ...rows] = takeWhile((text) => text.includes("|")).map(cells);
      blocks.push({ kind: "table", head, rows });
    } else if (bullet) {
      const ordered = Boolean(bullet[1]);
      const items: Item[] = [];
      for (let next = atItem(); next && Boolean(next[1]) === ordered; next = atItem()) {
        items.push(takeItem(next[2] ?? ""));
      }
      blocks.push({ kind: "list", ordered, items });
    } else if (line().startsWith(">")) {
      const quoted = takeWhile((text) => text.startsWith(">"));
      blocks.push({ kind: "quote", text: quoted.map((text) => text.slice(1)).join(" ") });
    } else blocks.push({ kind: "paragraph", text: takeWhile(isProse).join(" ") });
  }
  return blocks;
}
