import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useAction } from "./hooks";
import { Dialog, Notice } from "./ui";

export function Choice(props: {
  label: string;
  value?: string;
  /** The name of the empty choice, if there is one. */
  any?: string;
  options: [value: string | number, name: string][];
  onChange: (value: string) => void;
}) {
  return (
    <label>
      {props.label}
      <select
        value={props.value ?? ""}
        onChange={(event) => props.onChange(event.currentTarget.value)}
      >
        {props.any && <option value="">{props.any}</option>}
        {props.options.map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}

export const named = (names: readonly string[]) =>
  names.map((name): [string, string] => [name, name]);

/** Searches once the typing pauses. */
export function SearchBox(props: { value?: string; hint: string; onSearch: (q: string) => void }) {
  const [typed, setTyped] = useState<string>();
  const timer = useRef(0);
  useEffect(() => () => clearTimeout(timer.current), []);
  function type(text: string) {
    setTyped(text);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => {
      props.onSearch(text);
      setTyped(undefined);
    }, 200);
  }
  return (
    <input
      type="search"
      aria-label="Search"
      dir="auto"
      maxLength={200}
      placeholder={props.hint}
      value={typed ?? props.value ?? ""}
      onInput={(event) => type(event.currentTarget.value)}
    />
  );
}

/** A button that first explains itself. `act` gets the fields that the children hold. */
export function Ask(props: {
  label: string;
  title: string;
  confirm?: string;
  class?: string;
  act: (fields: Record<string, string>, form: FormData) => Promise<unknown>;
  children: ComponentChildren;
}) {
  const [open, setOpen] = useState(false);
  const action = useAction();
  async function submit(event: SubmitEvent) {
    event.preventDefault();
    const form = new FormData(event.target as HTMLFormElement);
    const fields = Object.fromEntries(form) as Record<string, string>;
    setOpen(!(await action.run(() => props.act(fields, form))));
  }
  return (
    <>
      <button type="button" class={props.class} onClick={() => setOpen(true)}>
        {props.label}
      </button>
      {open && (
        <Dialog title={props.title} onClose={() => setOpen(false)}>
          <form class="stack" onSubmit={submit}>
            {props.children}
            <Notice kind="error">{action.error}</Notice>
            <div class="row">
              <button type="submit" class="primary" disabled={action.busy}>
                {props.confirm ?? props.label}
              </button>
              <button type="button" onClick={() => setOpen(false)}>
                Cancel
              </button>
            </div>
          </form>
        </Dialog>
      )}
    </>
  );
}
