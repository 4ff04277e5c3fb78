import type { PageProps } from "../shared/types";
import { Desk } from "./Desk";

export default function Adjudicate(page: PageProps) {
  return <Desk page={page} queue="adjudicate" />;
}
