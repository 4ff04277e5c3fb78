import { ago, number } from "../shared/format";
import { Head } from "../shared/ui";
import { EditFilm, RemoveScript } from "./Actions";
import type { Film, Script } from "./types";

export const SplitBadge = ({ film }: { film: Film }) => (
  <span class={`badge ${film.split === "train" ? "" : "info"}`}>{film.split}</span>
);

export function ScriptTable({
  slug,
  scripts,
  onChange,
}: {
  slug: string;
  scripts: Script[];
  onChange: () => void;
}) {
  const shared = { base: `/api/projects/${slug}`, small: true, onChange };
  return (
    <table class="scripts-table stacks">
      <Head
        names={["Script", "Genre", "Split", "Added"]}
        figures={["Scenes", "Sentences"]}
        actions
      />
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
