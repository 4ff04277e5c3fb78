import type { Kind, Split } from "../shared/api-types";

export const SPLITS: Split[] = ["train", "dev", "test"];

export const KINDS: Kind[] = [
  "heading",
  "action",
  "cue",
  "parenthetical",
  "dialogue",
  "transition",
  "other",
];

export type {
  FilmDetailsJson as Film,
  ParagraphJson as Paragraph,
  ReportJson as Report,
  ScriptJson as Script,
  ScriptSceneJson as Scene,
  WholeScriptJson as WholeScript,
} from "../shared/api-types";
