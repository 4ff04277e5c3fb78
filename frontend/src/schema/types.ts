export type { EditFormRequest as Edit, Impact } from "../shared/api-types";

export type Kind = "type" | "role";
