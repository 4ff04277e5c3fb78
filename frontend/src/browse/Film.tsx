import { Fragment } from "preact";
import { useEffect, useState } from "preact/hooks";
import { api, type Query, queryString } from "../shared/api";
import type { ReaderJson, SceneJson, SegmentJson } from "../shared/api-types";
import { count } from "../shared/format";
import { useLoad } from "../shared/hooks";
import { Marked } from "../shared/Marked";
import { useQuery } from "../shared/router";
import type { PageProps } from "../shared/types";
import { Loaded, Notice, PageHeader, Pager } from "../shared/ui";
import { Characters } from "./Characters";
import { Ask, apiOf, Choice, named } from "./parts";
import { Sheet } from "./Sheet";
import { sceneName, Timeline } from "./Timeline";

export default function Film({ project, id }: PageProps) {
  const url = `${apiOf(project)}/films/${id}`;
  const [query, setQuery] = useQuery();
  const load = useLoad<ReaderJson>(url + queryString(query));
  const [casting, setCasting] = useState(false);
  const film = load.data;
  useEffect(() => {
    if (film && (query.scene || query.sentence || query.page)) {
      const place = document.querySelector(".film-here") ?? document.querySelector(".film-script");
      place?.scrollIntoView({ block: query.sentence ? "center" : "start" });
    }
  }, [film]);
  if (!film) return <Loaded of={load}>{() => null}</Loaded>;
  const { scenes, lines } = film;
  const go = (changes: Query) => setQuery({ page: null, scene: null, sentence: null, ...changes });
  const here = lines.find((line) => line.scene >= Number(query.scene))?.scene;

  const segmentView = ({ id, text, events, suggested }: SegmentJson) =>
    id ? (
      <a
        key={id}
        class={`browse-text${String(id) === query.sentence ? " film-here" : ""}`}
        href={`/p/${project.slug}/sentences/${id}`}
      >
        <Marked
          project={project}
          text={text}
          {...(suggested ? { suggested: events } : { events })}
        />
      </a>
    ) : (
      text
    );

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
          Characters
        </button>
        <Sheet project={project} film={film.id} />
      </PageHeader>
      <Notice kind="error">{load.error}</Notice>
      <section class="card stack" aria-label="Timeline">
        <div class="browse-filters">
          <Choice
            label="Type"
            any="Any"
            value={query.type}
            options={named(Object.keys(project.schema.event_types))}
            onChange={(type) => go({ type })}
          />
          <Choice
            label="Character"
            any="Anyone"
            value={query.character}
            options={film.characters.map(({ name, events }) => [name, `${name} (${events})`])}
            onChange={(character) => go({ character })}
          />
          <Choice
            label="Go to scene"
            value={String(here ?? lines[0]?.scene ?? 0)}
            options={scenes.map((scene, index) => [index, sceneName(scene)])}
            onChange={(scene) => go({ scene })}
          />
        </div>
        <Timeline
          project={project}
          scenes={scenes}
          reading={[lines[0]?.scene ?? 0, lines.at(-1)?.scene ?? 0]}
          onType={(type) => go({ type: type !== query.type && type })}
          onScene={(scene) => go({ scene })}
        />
      </section>
      <Notice>
        {film.sealed > 0 &&
          `Hidden: ${count(film.sealed, "label")} that you may have to annotate again, blind.`}
      </Notice>
      {lines.length > 0 && (
        <section class="card film-script" aria-label="Script">
          {lines.map(({ scene, kind, pieces }, index) => (
            <Fragment key={index}>
              {scene !== lines[index - 1]?.scene && (
                <h2 class={scene === here ? "film-here" : undefined} dir="auto">
                  {sceneName(scenes[scene] as SceneJson)}
                </h2>
              )}
              <p data-kind={kind} dir="auto">
                {pieces.map(segmentView)}
              </p>
            </Fragment>
          ))}
        </section>
      )}
      <Pager page={film.page} pages={film.pages} onPage={(page) => go({ page })} />
      {casting && (
        <Characters
          url={`${url}/aliases`}
          characters={film.characters}
          onChange={async () => (query.character ? go({ character: null }) : load.reload())}
          onClose={() => setCasting(false)}
        />
      )}
    </>
  );
}
