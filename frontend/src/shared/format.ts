export const number = (value: number): string => value.toLocaleString("en");

/** "1 sentence", "1,200 sentences". */
export const count = (value: number, one: string, many = `${one}s`): string =>
  `${number(value)} ${value === 1 ? one : many}`;

/** A share from 0 to 1 as "87%", or a dash where there is no figure. */
export const percent = (share: number | null | undefined, digits = 0): string =>
  share == null ? "–" : `${(share * 100).toFixed(digits)}%`;

export const dateTime = (iso: string): string =>
  new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export function ago(iso: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(iso)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${count(Math.floor(minutes / 60), "hour")} ago`;
  return new Date(iso).toLocaleDateString(undefined, { dateStyle: "medium" });
}

/** Cut by code points, as offsets count. String.slice counts UTF-16 units. */
export const cut = (text: string, span: { start: number; end: number }): string =>
  Array.from(text).slice(span.start, span.end).join("");

export const sceneName = ({ number, heading }: { number: number | null; heading: string }) =>
  number ? `${number}. ${heading}` : heading || "Opening";
