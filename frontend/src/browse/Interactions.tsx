import "../../../extraction/characters/drawing/film.css";
import { useLayoutEffect, useRef } from "preact/hooks";
import { drawFilm } from "../../../extraction/characters/drawing/film.js";
import { apiOf } from "../shared/api";
import type { FilmPageJson, ReaderJson } from "../shared/api-types";
import { useLoad } from "../shared/hooks";
import type { Project } from "../shared/types";
import { Loaded } from "../shared/ui";

/** Who acts on whom, in the drawing that `predict --format html` uses too. */
export function Interactions({ project, film }: { project: Project; film: ReaderJson }) {
  const load = useLoad<FilmPageJson>(`${apiOf(project)}/films/${film.id}/interactions`);
  const shown = useRef(film);
  useLayoutEffect(() => {
    if (shown.current !== film) load.reload(); // its cast or its suggestions have changed
    shown.current = film;
  }, [film]);
  const sentenceUrl = (id: string) => `/p/${project.slug}/films/${film.id}?sentence=${id}`;
  return <Loaded of={load}>{(data) => <Drawing data={data} sentenceUrl={sentenceUrl} />}</Loaded>;
}

function Drawing(props: { data: FilmPageJson; sentenceUrl: (id: string) => string }) {
  const { data, sentenceUrl } = props;
  const root = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => drawFilm(root.current as HTMLElement, data, { sentenceUrl }), [data]);
  return <div ref={root} />;
}
