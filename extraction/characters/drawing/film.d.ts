export interface FilmOptions {
  /** Where a sentence opens, by its id. Without it, sentences are no links. */
  sentenceUrl?: (id: string) => string;
}

/** Fill `root` with the film page. `data` is a `FilmPageJson`, from `page.py`. */
export function drawFilm(root: HTMLElement, data: object, options?: FilmOptions): void;
