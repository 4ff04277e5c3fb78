import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Key, KeyButton, useFocusHome, useKeys } from "../../editor/keys";
import type { LinkSceneJson } from "../../shared/api-types";
import { count, cut, sceneName } from "../../shared/format";
import { TypeBadge, ValueBadges } from "../../shared/Marked";
import type { Project } from "../../shared/types";
import { CastSearch } from "./CastSearch";
import { type Choice, isSame, nextGuess, type Picks, picked, rowsOf, type Slot } from "./choices";
import { Script } from "./Script";

const UNSURE = 0.7;

export function sceneTitle(scene: LinkSceneJson): string {
  const more = scene.scenes > 1 ? `, and ${count(scene.scenes - 1, "more scene")}` : "";
  return `${scene.film} · ${sceneName(scene)}${more}`;
}

const isUnsure = (choice: Choice) => (choice.confidence ?? 1) < UNSURE;

interface Props {
  project: Project;
  scene: LinkSceneJson;
  picks: Picks;
  onChange: (picks: Picks) => void;
  onConfirm: () => void;
  /** More buttons for the bar. */
  children: ComponentChildren;
}

export function Scene({ project, scene, picks, onChange, onConfirm, children }: Props) {
  const { rows, choices } = useMemo(() => rowsOf(scene), [scene]);
  const [cursor, setCursor] = useState(0);
  const [isAdding, setAdding] = useState(false);
  const [isSearching, setSearching] = useState(false);
  const home = useFocusHome<HTMLDivElement>();
  const below = useChoicesBelow(home.ref);
  const current = choices[cursor] ?? choices[0];
  const who = current ? picked(current, picks) : [];

  function set(choice: Choice | undefined, names: string[]) {
    if (!choice) return;
    onChange({ ...picks, [choice.id]: names });
    setCursor(choices.indexOf(choice));
    setAdding(false);
  }
  /** With no proposals every choice needs an answer, so the cursor moves on by itself. */
  function give(names: string[]) {
    set(current, names);
    if (!scene.proposals && !isAdding) setCursor(Math.min(cursor + 1, choices.length - 1));
  }
  function choose(name: string) {
    const toggled = who.includes(name) ? who.filter((each) => each !== name) : [...who, name];
    give(isAdding ? toggled : [name]);
  }

  useKeys(
    (key) => {
      if (key === "Escape" && isAdding) {
        setAdding(false);
        return true;
      }
      const by = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[key];
      if (by) setCursor(Math.max(0, Math.min(cursor + by, choices.length - 1)));
      const choice = choices.find(({ letter }) => key === letter || key === `Shift+${letter}`);
      if (choice) set(choice, key === choice.letter ? nextGuess(choice, picks) : []);
      return Boolean(by || choice);
    },
    { first: true },
  );
  useLayoutEffect(() => {
    home.ref.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }, [cursor]);

  function slotView(text: string, { role, argument, choice }: Slot, index: number) {
    const names = picked(choice, picks);
    const isChanged = !isSame(names, choice.given);
    const state = isChanged ? "changed" : choice.confidence === undefined ? "plain" : "proposed";
    const nobody = argument ? "nobody in the cast" : "nobody implied";
    return (
      <button
        key={index}
        type="button"
        class="link-choice"
        data-state={state}
        aria-current={choice === current ? "true" : undefined}
        onClick={() => setCursor(choices.indexOf(choice))}
      >
        {choice.letter ? <Key name={choice.letter} /> : <span />}
        <span class="muted">
          {role} {argument ? <q dir="auto">{cut(text, argument)}</q> : <i>not named</i>}
        </span>
        <bdi class={names.length ? "link-name" : "link-name link-nobody"}>
          {names.join(", ") || nobody}
          {isChanged ? " ✓" : isUnsure(choice) && <span title="The proposal is unsure"> ?</span>}
        </bdi>
      </button>
    );
  }

  return (
    <div class="link-scene" {...home}>
      <div class="link-columns">
        <section class="card" aria-label="Scene">
          <h2 dir="auto">{sceneTitle(scene)}</h2>
          {!scene.proposals && (
            <p class="muted small">
              This scene is linked twice, to measure agreement, so nothing is proposed.
            </p>
          )}
          <Script project={project} scene={scene}>
            {(sentence) =>
              rows
                .filter((row) => row.sentence === sentence)
                .map(({ event, slots }, index) => (
                  <div key={index} class="link-event">
                    <span>
                      <TypeBadge project={project} type={event.type} />{" "}
                      <ValueBadges event={event} />{" "}
                      <bdi class="small">{cut(sentence.text, event.trigger)}</bdi>
                    </span>
                    <div>{slots.map((slot, n) => slotView(sentence.text, slot, n))}</div>
                  </div>
                ))
            }
          </Script>
        </section>
        <aside class="card link-cast" aria-label="Cast">
          <h2>{isAdding ? "Who else?" : "Who is it?"}</h2>
          {scene.people.map((name, index) => (
            <KeyButton
              key={name}
              class="quiet"
              keys={[String(index + 1)]}
              pressed={who.includes(name)}
              onPress={() => choose(name)}
            >
              <bdi>{name}</bdi>
            </KeyButton>
          ))}
          <KeyButton class="quiet" keys={["0"]} pressed={!who.length} onPress={() => give([])}>
            Nobody in the cast
          </KeyButton>
          <hr />
          <KeyButton class="quiet" keys={["/"]} onPress={() => setSearching(true)}>
            Someone else
          </KeyButton>
          <KeyButton
            class="quiet"
            keys={["+", "="]}
            pressed={isAdding}
            onPress={() => setAdding(!isAdding)}
          >
            One more person
          </KeyButton>
          <p class="muted small">
            A link's letter gives it the next likeliest character, and <Key name="Shift" /> with the
            letter gives it nobody. <Key name="ArrowLeft" /> <Key name="ArrowRight" /> move without
            a change.
          </p>
        </aside>
      </div>
      <div class="row link-bar">
        {children}
        <span class="grow" />
        {below > 0 && (
          <span class="badge info link-below">
            {below} more below <Key name="Space" />
          </span>
        )}
        <KeyButton once class="primary" keys={["Enter"]} onPress={onConfirm}>
          Confirm
        </KeyButton>
      </div>
      {isSearching && (
        <CastSearch
          cast={scene.cast}
          onChoose={choose}
          onClose={() => {
            setSearching(false);
            setTimeout(() => home.ref.current?.focus({ preventScroll: true }));
          }}
        />
      )}
    </div>
  );
}

/** How many links lie under the bar or off the screen, so that none is confirmed unseen. */
function useChoicesBelow(root: { current: HTMLElement | null }): number {
  const [below, setBelow] = useState(0);
  useEffect(() => {
    function measure() {
      const edge = root.current?.querySelector(".link-bar")?.getBoundingClientRect().top ?? 0;
      const all = [...(root.current?.querySelectorAll(".link-choice") ?? [])];
      setBelow(all.filter((each) => each.getBoundingClientRect().bottom > edge).length);
    }
    const resizes = new ResizeObserver(measure);
    resizes.observe(document.body);
    addEventListener("scroll", measure);
    return () => {
      resizes.disconnect();
      removeEventListener("scroll", measure);
    };
  }, []);
  return below;
}
