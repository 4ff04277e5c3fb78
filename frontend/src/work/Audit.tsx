import type { PageProps } from "../shared/types";
import { Desk } from "./Desk";

export default function Audit(page: PageProps) {
  return <Desk page={page} queue="audit" />;
}
