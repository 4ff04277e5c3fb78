import { useEffect, useState } from "preact/hooks";
import { count, cut, number } from "../shared/format";
import { useLoad } from "../shared/hooks";
import { navigate, useQuery } from "../shared/router";
import type { PageProps } from "../shared/types";
import { Empty, Loaded, Notice, PageHeader, Pager } from "../shared/ui";
import { EditFilm, RemoveScript } from "./Actions";
import { Correction } from "./Correction";
import { SplitBadge } from "./ScriptTable";
import { KINDS, type Paragraph, type Scene, type WholeScript } from "./types";
import "./scripts.css";

export default function Script({ project: { slug }, id }: PageProps) {
  const base = `/api/projects/${slug}`;
  const whole = useLoad<WholeScript>(`${base}/scripts/${id}`);
  const shared = { base, onChange: whole.reload };
  return (
    <Loaded of={whole}>
      {(script) => (
        <>
          <PageHeader title={script.film?.title ?? script.name} about={<Facts script={script} />}>
            {script.film && <EditFilm {...shared} film={script.film} />}
            <RemoveScript
              {...shared}
              script={script}
              onDelete={() => navigate(`/p/${slug}/scripts`)}
            />
          </PageHeader>
          <Notice kind="warn">
            {script.archived && "It is archived: left out of the queues, training and exports."}
          </Notice>
          {script.pages ? (
            <Reading url={`${base}/scripts/${id}`} script={script} onChange={whole.reload} />
          ) : (
            <Empty title="A file of sentences has no scenes">
              <a href={`/p/${slug}/sentences`}>Browse the sentences</a>
            </Empty>
          )}
        </>
      )}
    </Loaded>
  );
}

function Facts({ script: { film, name, scenes, sentences } }: { script: WholeScript }) {
  const facts = [film && name, film?.genre, film && count(scenes, "scene")];
  return (
    <>
      {[...facts, count(sentences, "sentence")].filter(Boolean).join(" · ")}{" "}
      {film && <SplitBadge film={film} />}
    </>
  );
}

function Reading(props: { url: string; script: WholeScript; onChange: () => Promise<void> }) {
  const { url, script, onChange } = props;
  const [query, change] = useQuery();
  const page = Math.min(Math.max(Number.parseInt(query.page ?? "", 10) || 1, 1), script.pages);
  const paragraphs = useLoad<Paragraph[]>(`${url}/paragraphs?page=${page}`);
  const [open, setOpen] = useState(0);
  useEffect(() => {
    if (!paragraphs.loading) document.getElementById(`scene-${query.scene}`)?.scrollIntoView();
  }, [paragraphs.loading, query.scene]);

  function turn(page: number) {
    change({ page, scene: "" });
    scrollTo(0, 0);
  }

  return (
    <>
      <div class="row spread">
        <span class="muted small">
          {KINDS.map((kind) => `${number(script.kinds[kind] ?? 0)} ${kind}`).join(" · ")}
        </span>
        <select
          class="script-scenes"
          aria-label="Go to a scene"
          value={query.scene ?? ""}
          onChange={({ currentTarget: { value } }) =>
            change({ scene: value, page: script.outline[Number(value) - 1]?.page })
          }
        >
          <option value="">Go to a scene…</option>
          {script.outline.map(({ number, heading }) => (
            <option value={number}>{`${number}. ${heading}`}</option>
          ))}
        </select>
      </div>
      <p class="muted small">
        Each shaded stretch is one sentence. Click a paragraph's kind to correct it or its cuts.
      </p>
      <Loaded of={paragraphs}>
        {(rows) => (
          <div class="card script-page">
            {rows.map((paragraph) => {
              const heads = paragraph.kind === "heading";
              const isOpen = open === paragraph.id && !script.archived;
              return (
                <div
                  key={paragraph.id}
                  id={heads ? `scene-${paragraph.scene}` : undefined}
                  class={`script-row ${isOpen ? "open" : ""}`}
                  data-kind={paragraph.kind}
                >
                  <button
                    type="button"
                    class="small quiet"
                    title="Correct this paragraph"
                    aria-expanded={isOpen}
                    disabled={script.archived}
                    onClick={() => setOpen(isOpen ? 0 : paragraph.id)}
                  >
                    {paragraph.kind}
                  </button>
                  <Text
                    paragraph={paragraph}
                    scene={heads ? script.outline[paragraph.scene - 1] : undefined}
                  />
                  {isOpen && (
                    <Correction
                      url={`${url}/paragraphs/${paragraph.id}`}
                      paragraph={paragraph}
                      onChange={() => Promise.all([paragraphs.reload(), onChange()])}
                    />
                  )}
                </div>
              );
            })}
          </div>
        )}
      </Loaded>
      <Pager page={page} pages={script.pages} onPage={turn} />
    </>
  );
}

function Text({ paragraph: { text, sentences }, scene }: { paragraph: Paragraph; scene?: Scene }) {
  const last = sentences.at(-1)?.end ?? 0;
  return (
    <p class="script-text" dir="auto">
      {sentences.map((sentence, index) => (
        <>
          {cut(text, { start: sentences[index - 1]?.end ?? 0, end: sentence.start })}
          <span class="script-sentence">
            {cut(text, sentence)}
            {sentence.labelled && <small> labelled</small>}
            {sentence.repeat && <small title="Its text is in the project already"> repeat</small>}
          </span>
        </>
      ))}
      {cut(text, { start: last, end: text.length })}
      {scene && (
        <small>
          {[`Scene ${scene.number}`, scene.place, scene.time_of_day].filter(Boolean).join(" · ")}
        </small>
      )}
    </p>
  );
}
