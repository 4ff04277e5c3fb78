import "./linking.css";
import { useEffect, useState } from "preact/hooks";
import { KeyButton } from "../../editor/keys";
import { PageNews } from "../../guidance/News";
import { api, apiOf } from "../../shared/api";
import type { LinkQueueJson, LinkSceneJson } from "../../shared/api-types";
import { count } from "../../shared/format";
import { useAction, useLoad } from "../../shared/hooks";
import { navigate, useQuery } from "../../shared/router";
import type { PageProps } from "../../shared/types";
import { Empty, Notice } from "../../shared/ui";
import { useStopwatch } from "../useStopwatch";
import type { Picks } from "./choices";
import type { Outbox } from "./outbox";
import { Scene, sceneTitle } from "./Scene";
import { useOutbox, useScenes } from "./useScenes";

/** The Link queue. With `?film=&sentence=`, an admin opens one scene from its film instead. */
export default function Link(page: PageProps) {
  const { slug } = page.project;
  const [{ film, sentence }] = useQuery();
  const outbox = useOutbox(page);
  const queue = useScenes(page, !film);
  const [opened, setOpened] = useState<LinkSceneJson>();
  const fetching = useAction();
  const lap = useStopwatch();

  useEffect(() => {
    setOpened(undefined);
    const url = `/api/projects/${slug}/films/${film}/links`;
    if (film) fetching.run(() => api.post<LinkSceneJson>(url, { sentence }).then(setOpened));
  }, [film, sentence]);

  const begun = outbox.entries().find(({ draft }) => draft)?.scene;
  const next = opened ?? (film ? undefined : (begun ?? queue.open[0]));
  const entry = next && outbox.get(next.id);
  const scene = entry?.scene ?? next;
  const isCorrection = Boolean(entry?.answer) || Boolean(scene && scene.state !== "leased");

  async function goBack() {
    // With no connection, this browser's own answers are still there to go back through.
    const stored = await api
      .get<LinkSceneJson[]>(`/api/projects/${slug}/links/answers`)
      .catch(() => undefined);
    for (const each of stored ?? []) outbox.refresh(each);
    const own = (stored ? outbox.waiting().reverse() : outbox.answered()).map((e) => e.scene);
    const rows = [...own, ...(stored ?? []).filter(({ id }) => !own.some((o) => o.id === id))];
    const usable = rows.filter(({ sentences }) => sentences.length);
    const previous = usable[usable.findIndex(({ id }) => id === scene?.id) + 1];
    if (!previous) throw new Error("You have no earlier scene here.");
    setOpened(previous);
  }
  function leave() {
    if (film) navigate(`/p/${slug}/films/${film}?sentence=${sentence}`);
    setOpened(undefined);
    if (fetching.error) fetching.run(async () => {});
  }
  async function answer(action: "confirm" | "skip", picks: Picks) {
    const sent = outbox.answer(scene as LinkSceneJson, action, picks, lap());
    if (!film) return leave();
    await sent; // so that the film shows the new links
    if (outbox.get(scene?.id ?? 0)?.answer?.isSent) leave();
  }
  function cancel(shown: LinkSceneJson) {
    outbox.draft(shown);
    if (film) api.post(`/api/projects/${slug}/links/${shown.id}/release`).catch(() => {});
    leave();
  }
  const back = !film && (
    <KeyButton class="quiet" keys={["<"]} onPress={() => fetching.run(goBack)}>
      Previous
    </KeyButton>
  );
  const picks = entry?.draft ?? entry?.answer?.picks ?? {};
  const waiting = outbox.waiting().length;
  const trouble = outbox.trouble || queue.error;

  return (
    <>
      <header class="row work-header">
        <h1>Link</h1>
        {isCorrection && <span class="badge warn">Your earlier scene</span>}
        <span class="grow" />
        <span role="status" class={waiting && trouble ? "badge warn" : "muted"}>
          {!waiting ? "All saved" : trouble ? `${count(waiting, "scene")} to send` : "Saving…"}
        </span>
        {scene?.purpose === "confirm" && !isCorrection && (
          <span class="muted num">{count(scene.waiting, "scene")} left in this film</span>
        )}
      </header>
      <PageNews page={page} isBegun={() => Boolean(entry?.draft)} />
      <Refused outbox={outbox} />
      <Notice>{fetching.error}</Notice>
      {scene ? (
        <Scene
          key={scene.id}
          project={page.project}
          scene={scene}
          picks={picks}
          onChange={(draft) => outbox.draft(scene, draft)}
          onConfirm={() => answer("confirm", picks)}
        >
          {back}
          {!film && !isCorrection && (
            <KeyButton once class="quiet" keys={["-"]} onPress={() => answer("skip", picks)}>
              Skip
            </KeyButton>
          )}
          {(film || isCorrection || entry?.draft) && (
            <KeyButton
              class="quiet"
              keys={film || isCorrection ? ["Escape"] : []}
              onPress={() => cancel(scene)}
            >
              {film || isCorrection ? "Leave it as it was" : "Drop my changes"}
            </KeyButton>
          )}
        </Scene>
      ) : film ? (
        fetching.error && <a href={`/p/${slug}/films/${film}`}>Back to the film</a>
      ) : (
        <>
          {trouble ? (
            <Notice kind="warn">{trouble} This page keeps trying by itself.</Notice>
          ) : queue.isLoaded && !waiting ? (
            <Drained {...page} />
          ) : (
            <p class="loading">Loading…</p>
          )}
          <div class="row">{back}</div>
        </>
      )}
    </>
  );
}

function Refused({ outbox }: { outbox: Outbox }) {
  const refused = outbox.entries().filter(({ answer }) => answer?.refusal);
  if (!refused.length) return null;
  return (
    <div class="stack">
      {refused.map((entry) => (
        <Notice key={entry.scene.id} kind="error">
          <bdi>{sceneTitle(entry.scene)}</bdi>: {entry.answer?.refusal?.reason}{" "}
          <button type="button" class="small" onClick={() => outbox.reopen(entry)}>
            Open my links
          </button>{" "}
          <button type="button" class="small" onClick={() => outbox.forget(entry)}>
            Discard them
          </button>
        </Notice>
      ))}
    </div>
  );
}

function Drained({ project }: PageProps) {
  const { data } = useLoad<LinkQueueJson>(`${apiOf(project)}/links`, 5000);
  const base = `/p/${project.slug}`;
  const isAdmin = project.role === "admin";
  if (!project.link_queue) {
    return (
      <Empty title="The Link queue is off">
        <p>In it, people confirm which character each argument means.</p>
        <a href={`${base}/${isAdmin ? "settings" : "work"}`}>
          {isAdmin ? "Turn it on in Settings" : "Go to your work"}
        </a>
      </Empty>
    );
  }
  if (!data || data.counting || data.available) return <p class="loading">Loading…</p>;
  return (
    <Empty
      title={data.pending ? "Work is pending, but none is free for you now" : "Nothing to link"}
    >
      <p>
        {data.pending > 0 &&
          `${count(data.pending, "scene is", "scenes are")} held by others or waiting for another person. `}
        A scene appears here once it has an accepted event with a role for a person.
      </p>
      <a class="button" href={`${base}/${isAdmin ? "films" : "work"}`}>
        {isAdmin ? "See the films" : "Go to your work"}
      </a>
    </Empty>
  );
}
