// Large, so Prose.tsx fetches it only when there is Markdown to show.
import MarkdownIt from "markdown-it";

// HTML in the source stays text. Images are off, since the pages load nothing from other hosts.
const markdown = new MarkdownIt({ html: false }).disable("image");
markdown.validateLink = (url) => /^(https?:|mailto:|\/)/i.test(url);

markdown.core.ruler.push("fit_the_page", ({ tokens }) => {
  for (const token of tokens.flatMap((token) => [token, ...(token.children ?? [])])) {
    if (token.tag === "h1") token.tag = "h2"; // the page has its own h1
    if (token.nesting !== 1) continue;
    // A column's alignment comes as a style attribute, which the pages' policy refuses.
    const side = /left|center|right/.exec(String(token.attrGet("style")))?.[0];
    if (side) token.attrs = [["data-align", side]];
    if (token.block && token.level === 0) token.attrSet("dir", "auto");
    if (token.tag === "a") {
      token.attrSet("target", "_blank");
      token.attrSet("rel", "noreferrer");
    }
  }
});

/** The top-level elements of a Markdown text. */
export function renderMarkdown(source: string): Element[] {
  const template = document.createElement("template");
  template.innerHTML = markdown.render(source);
  return Array.from(template.content.children);
}
