import { Fragment } from "preact";
import { useEffect } from "preact/hooks";
import type { Query } from "../shared/api";
import type { ReaderJson, SceneJson, SegmentJson } from "../shared/api-types";
import { cut, sceneName } from "../shared/format";
import { Choice, named } from "../shared/forms";
import { Marked } from "../shared/Marked";
import { useQuery } from "../shared/router";
import type { Project } from "../shared/types";
import { Pager } from "../shared/ui";
import { whoOf } from "../work/linking/choices";
import { Timeline } from "./Timeline";

/** A film's timeline, and a page of its script with the events in place. */
export function FilmScript({ project, film }: { project: Project; film: ReaderJson }) {
  const [query, setQuery] = useQuery();
  useEffect(() => {
    if (query.scene || query.sentence || query.page) {
      const place = document.querySelector(".film-here") ?? document.querySelector(".film-script");
      place?.scrollIntoView({ block: query.sentence ? "center" : "start" });
    }
  }, [film]);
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
              <LinkedNames
                project={project}
                film={film.id}
                pieces={pieces}
                opens={
                  index ===
                  lines.findIndex((line) => line.scene === scene && line.pieces.some(isLinkable))
                }
              />
            </Fragment>
          ))}
        </section>
      )}
      <Pager page={film.page} pages={film.pages} onPage={(page) => go({ page })} />
    </>
  );
}

const isLinkable = ({ links, suggested }: SegmentJson) => links && !suggested;

interface LinkedNamesProps {
  project: Project;
  film: number;
  pieces: SegmentJson[];
  /** True for a scene's first paragraph with links, which always leads to them. */
  opens: boolean;
}

/** Under a paragraph, whom its pronouns and descriptions mean, and who is implied. */
function LinkedNames({ project, film, pieces, opens }: LinkedNamesProps) {
  const links = pieces.flatMap(({ text, events, links }) => {
    const said = events.flatMap((event) => [
      ...event.arguments.flatMap((argument) => {
        const [words, who] = [cut(text, argument), whoOf(argument).join(", ")];
        return who && who !== words.toUpperCase() ? `${words}: ${who}` : [];
      }),
      ...(event.implied ?? []).map(({ role, character }) => `${role}, implied: ${character}`),
    ]);
    return [...new Set(said)].map((words) => ({ words, state: links }));
  });
  if (!links.length && !opens) return null;
  const first = pieces.find(isLinkable);
  const href = (id: number | null) => `/p/${project.slug}/link?film=${film}&sentence=${id}`;
  return (
    <div class="film-links">
      {links.map(({ words, state }, index) => (
        <bdi key={index} data-links={state} title={`This link is ${state}`}>
          {state === "confirmed" && "✓ "}
          {words}
        </bdi>
      ))}
      {first && (
        <a href={href(first.id)}>{first.links === "confirmed" ? "Correct" : "Confirm"} links</a>
      )}
    </div>
  );
}
