const NAMES: Record<string, string> = {
  template: "Template hints",
  starter: "The starter",
  llm: "The LLM",
  import: "Imported suggestions",
  precedent: "Precedents",
};

/** A source of suggestions, as it begins a row or a sentence. */
export const sourceName = (source: string, version?: number | null): string =>
  version ? `Version ${version}` : (NAMES[source] ?? "Not recorded");
