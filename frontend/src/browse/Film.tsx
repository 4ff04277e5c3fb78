import { useState } from "preact/hooks";
import { api, apiOf, queryString } from "../shared/api";
import type { ReaderJson } from "../shared/api-types";
import { count } from "../shared/format";
import { Ask } from "../shared/forms";
import { useLoad } from "../shared/hooks";
import { useQuery } from "../shared/router";
import type { PageProps } from "../shared/types";
import { Loaded, Notice, PageHeader } from "../shared/ui";
import { Characters } from "./Characters";
import { FilmScript } from "./FilmScript";
import { Interactions } from "./Interactions";
import { Sheet } from "./Sheet";

const TABS = { script: "Script", characters: "Who does what to whom" };

export default function Film({ project, id }: PageProps) {
  const url = `${apiOf(project)}/films/${id}`;
  const [{ tab, ...query }, setQuery] = useQuery();
  const open = tab === "characters" ? tab : "script";
  const load = useLoad<ReaderJson>(url + queryString(query));
  const [casting, setCasting] = useState(false);
  const film = load.data;
  if (!film) return <Loaded of={load}>{() => null}</Loaded>;

  return (
    <>
      <PageHeader
        title={film.title}
        about={[film.genre, film.split, count(film.sentences, "sentence")]
          .filter(Boolean)
          .join(" · ")}
      >
        {film.suggestions_hidden && (
          <Ask
            label="Show suggestions"
            title="Show this film's suggestions"
            act={() => api.post(`${url}/suggestions`).then(load.reload)}
          >
            <p>
              {film.split === "train"
                ? "From then on you annotate this film only where a suggestion may be shown, so others must give the answers made without one."
                : `This is a ${film.split} film, which is annotated without suggestions. You will be given none of its sentences to annotate.`}{" "}
              This cannot be undone.
            </p>
          </Ask>
        )}
        <button type="button" onClick={() => setCasting(true)}>
          Edit cast
        </button>
        <Sheet project={project} film={film.id} />
      </PageHeader>
      <Notice kind="error">{load.error}</Notice>
      <nav class="tabs" aria-label="Film">
        {Object.entries(TABS).map(([key, name]) => (
          <a key={key} href={`?tab=${key}`} aria-current={key === open ? "page" : undefined}>
            {name}
          </a>
        ))}
      </nav>
      <Notice>
        {film.sealed > 0 &&
          `Hidden: ${count(film.sealed, "label")} that you may have to annotate again, blind.`}
      </Notice>
      <Notice kind="warn">
        {film.too_long_to_link &&
          "This film has more than a million characters of text, so no links are proposed for it."}
      </Notice>
      {open === "script" ? (
        <FilmScript project={project} film={film} />
      ) : (
        <Interactions project={project} film={film} />
      )}
      {casting && (
        <Characters
          url={url}
          film={film}
          onChange={async () => (query.character ? setQuery({ character: null }) : load.reload())}
          onClose={() => setCasting(false)}
        />
      )}
    </>
  );
}
