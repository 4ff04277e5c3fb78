import type { TemplateJson } from "../shared/api-types";

export type {
  Example,
  Found,
  MeasuredTemplate as Template,
  Proposal,
  RecallFigures as Recall,
  ScreeningReportJson as Report,
  TemplateFigures as Figures,
  TemplatesJson as Overview,
} from "../shared/api-types";

/** What the editor opens with. A new template has no id or revision. */
export type Draft = Pick<TemplateJson, "type" | "pattern"> & Partial<TemplateJson>;
