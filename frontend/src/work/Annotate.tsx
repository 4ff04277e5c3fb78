import type { PageProps } from "../shared/types";
import { Desk } from "./Desk";

export default function Annotate(page: PageProps) {
  return <Desk page={page} queue="annotate" />;
}
