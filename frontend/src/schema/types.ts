export type Kind = "type" | "role";

export interface Edit {
  action: `${"add" | "rename" | "merge" | "retire"}_${Kind}` | "set_roles" | "set_concept";
  name: string;
  to?: string;
  concept?: string;
  roles?: string[];
  types?: string[];
}

export interface Impact {
  labels: number;
  events_lost: number;
  arguments_lost: number;
  templates: number;
  in_guidelines: boolean;
}
