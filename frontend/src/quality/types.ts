export type { StandingJson as Standing } from "../shared/api-types";
