import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const IS_MAC = /Mac|iPad/.test(navigator.platform);
const SIGNS: Record<string, string> = {
  Mod: IS_MAC ? "⌘" : "Ctrl ",
  Shift: "⇧",
  Escape: "Esc",
  Backspace: "⌫",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
};

/** "a", "Shift+a", "Mod+z", "?", "Space", "Enter"; or "" where the press is not meant for us. */
function nameOf(event: KeyboardEvent): string {
  // An input method reports 229 for the press that starts or ends its composition.
  if (event.defaultPrevented || event.isComposing || event.keyCode === 229) return "";
  const target = event.target instanceof Element ? event.target : document.body;
  if (target.closest("input, textarea, select") || document.querySelector("dialog[open]"))
    return "";
  let key = event.key === " " ? "Space" : event.key;
  if (/^(Space|Enter)$/.test(key) && target.closest("a, button, summary")) return "";
  // Holding Enter must not answer sentence after sentence.
  if (event.repeat && !key.startsWith("Arrow") && !event.ctrlKey && !event.metaKey) return "";
  if (/^[^\p{ASCII}\P{L}]$/u.test(key) && event.code.startsWith("Key")) key = event.code.slice(3);
  const isLetter = /^[a-z]$/i.test(key);
  const altGraph = event.getModifierState("AltGraph");
  if (event.altKey && !altGraph && (isLetter || !/^\W$/.test(key))) return "";
  const mod = (event.ctrlKey || event.metaKey) && !altGraph ? "Mod+" : "";
  const shift = event.shiftKey && (isLetter || key.startsWith("Arrow")) ? "Shift+" : "";
  return mod + shift + (isLetter ? key.toLowerCase() : key);
}

/** Hear key presses anywhere on the page. Return true to keep one from everyone else. */
export function useKeys(handle: (key: string) => boolean, { first = false } = {}): void {
  const latest = useRef(handle);
  latest.current = handle;
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => {
      const key = nameOf(event);
      if (key && latest.current(key)) event.preventDefault();
    };
    addEventListener("keydown", listener, first);
    return () => removeEventListener("keydown", listener, first);
  }, []);
}

/** Choose among `hints` by typing one. Gives the keys typed so far of a longer hint. */
export function useHints(
  hints: string[],
  choose: (index: number, shifted: boolean) => void,
  accept: (shifted: boolean) => boolean,
): string {
  const [begun, setBegun] = useState({ keys: "", shifted: false });
  function handle(key: string) {
    if (key === "Shift") return false;
    const [, shift, letter] = key.match(/^(Shift\+)?([a-z1-9'])$/) ?? [];
    const shifted = begun.shifted || Boolean(shift);
    const keys = begun.keys + letter;
    const goesOn = Boolean(letter) && accept(shifted) && hints.some((h) => h.startsWith(keys));
    const index = goesOn ? hints.indexOf(keys) : -1;
    if (goesOn && index < 0) setBegun({ keys, shifted });
    else if (begun.keys) setBegun({ keys: "", shifted: false });
    if (index >= 0) choose(index, shifted);
    return goesOn || Boolean(begun.keys && (letter || /Escape|Backspace/.test(key)));
  }
  useKeys(handle, { first: true });
  return begun.keys;
}

export function Key({ name }: { name: string }) {
  const parts =
    name === "Shift" ? [name] : name.split(/\+(?=.)/).map((part) => SIGNS[part] ?? part);
  return <kbd class={name.length > 1 ? "named" : undefined}>{parts.join("")}</kbd>;
}

interface KeyButtonProps {
  /** The first is shown. With none, it is a plain button. */
  keys: string[];
  onPress: () => void;
  class?: string;
  label?: string;
  disabled?: boolean;
  pressed?: boolean;
  /** For a button that brings up the next sentence, which a double click must not answer too. */
  once?: boolean;
  children?: ComponentChildren;
}

/** A button that shows its key and listens for it, so that no key is hidden. */
export function KeyButton(props: KeyButtonProps) {
  const { keys, onPress, disabled } = props;
  useKeys((key) => {
    if (disabled || !keys.includes(key)) return false;
    onPress();
    return true;
  });
  return (
    <button
      type="button"
      class={props.class}
      aria-label={props.label}
      title={props.label}
      aria-pressed={props.pressed}
      disabled={disabled}
      onClick={(event) => (props.once && event.detail > 1) || onPress()}
    >
      {props.children}
      {keys[0] && <Key name={keys[0]} />}
    </button>
  );
}

/**
 * Props for the element that holds a keyboard-driven task. It takes the focus at first and keeps
 * it through clicks, or Enter would press again whichever link or button was last clicked.
 */
export function useFocusHome<T extends HTMLElement>() {
  const ref = useRef<T>(null);
  const focus = () => ref.current?.focus({ preventScroll: true });
  useLayoutEffect(() => {
    focus();
    scrollTo(0, 0);
  }, []);
  function onMouseDown(event: MouseEvent) {
    if (!(event.target as Element).closest("button, summary")) return;
    event.preventDefault();
    focus();
  }
  return { ref, onMouseDown, tabIndex: -1 };
}
