import { ago, number } from "../shared/format";
import { EditFilm, RemoveScript } from "./Actions";
import type { CountedFilm, Film, Script } from "./types";

interface Props {
  slug: string;
  onChange: () => void;
}

export const SplitBadge = ({ film }: { film: Film }) => (
  <span class={`badge ${film.split === "train" ? "" : "info"}`}>{film.split}</span>
);

export function ScriptTable({ slug, scripts, onChange }: Props & { scripts: Script[] }) {
  const shared = { base: `/api/projects/${slug}`, small: true, onChange };
  return (
    <table class="scripts-table stacks">
      <Head names={["Script", "Genre", "Split", "Added"]} counts={["Scenes", "Sentences"]} />
      <tbody>
        {scripts.map((script) => (
          <tr key={script.id}>
            <th scope="row">
              <a href={`/p/${slug}/scripts/${script.id}`}>{script.film?.title ?? script.name}</a>{" "}
              {script.archived && <span class="badge warn">Archived</span>}
              <div class="muted small">{script.film ? script.name : "A file of sentences"}</div>
            </th>
            <td>{script.film?.genre}</td>
            <td>{script.film && <SplitBadge film={script.film} />}</td>
            <td class="muted">{ago(script.created_at)}</td>
            <td class="num" data-name="Scenes">
              {script.film && number(script.scenes)}
            </td>
            <td class="num" data-name="Sentences">
              {number(script.sentences)}
            </td>
            <td class="scripts-actions">
              {script.film && <EditFilm {...shared} film={script.film} />}
              <RemoveScript {...shared} script={script} onDelete={onChange} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function FilmTable({ slug, films, onChange }: Props & { films: CountedFilm[] }) {
  return (
    <table class="scripts-table stacks">
      <Head names={["Film", "Genre", "Split"]} counts={["Sentences"]} />
      <tbody>
        {films.map((film) => (
          <tr key={film.id}>
            <th scope="row">
              <a href={`/p/${slug}/films/${film.id}`}>{film.title}</a>
              <div class="muted small">{film.document}</div>
            </th>
            <td>{film.genre}</td>
            <td>
              <SplitBadge film={film} />
            </td>
            <td class="num" data-name="Sentences">
              {number(film.sentences)}
            </td>
            <td class="scripts-actions">
              <EditFilm base={`/api/projects/${slug}`} small film={film} onChange={onChange} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Head({ names, counts }: { names: string[]; counts: string[] }) {
  return (
    <thead>
      <tr>
        {[...names, ...counts].map((name) => (
          <th class={counts.includes(name) ? "num" : ""}>{name}</th>
        ))}
        <th>
          <span class="sr-only">Actions</span>
        </th>
      </tr>
    </thead>
  );
}
