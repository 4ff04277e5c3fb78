import "./prose.css";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

/** A Markdown text's elements: none while the library loads, and the bare text if it cannot. */
export function useMarkdown(source: string): Element[] {
  const [library, setLibrary] = useState<typeof import("./markdown") | "failed">();
  useLayoutEffect(() => {
    import("./markdown").then(setLibrary, () => setLibrary("failed"));
  }, []);
  return useMemo(() => {
    if (library === "failed") return [element("pre", source)];
    return library?.renderMarkdown(source) ?? [];
  }, [library, source]);
}

export function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.dir = "auto";
  made.append(...children.map((child) => (child instanceof Node ? child.cloneNode(true) : child)));
  return made;
}

export function Blocks({ blocks }: { blocks: Element[] }) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => ref.current?.replaceChildren(...blocks), [blocks]);
  return <div ref={ref} class="prose" />;
}

export function Prose({ markdown }: { markdown: string }) {
  return <Blocks blocks={useMarkdown(markdown)} />;
}
