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

interface Question {
  title: string;
  /** Gets the fields that the children hold. If it fails, the dialog stays and says why. */
  act: (fields: Record<string, string>, form: FormData) => Promise<unknown>;
  children: ComponentChildren;
}

/** A dialog that asks one thing, and closes once it is done. */
export function FormDialog(props: Question & { confirm: string; onClose: () => void }) {
  const action = useAction();
  async function submit(event: SubmitEvent) {
    event.preventDefault();
    const form = new FormData(event.target as HTMLFormElement);
    const fields = Object.fromEntries(form) as Record<string, string>;
    if (await action.run(() => props.act(fields, form))) props.onClose();
  }
  return (
    <Dialog title={props.title} onClose={props.onClose}>
      <form class="stack" onSubmit={submit}>
        {props.children}
        <Notice kind="error">{action.error}</Notice>
        <div class="row">
          <button type="submit" class="primary" disabled={action.busy}>
            {props.confirm}
          </button>
          <button type="button" onClick={props.onClose}>
            Cancel
          </button>
        </div>
      </form>
    </Dialog>
  );
}

/** A button that first explains itself. */
export function Ask(props: Question & { label: string; confirm?: string; class?: string }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class={props.class} onClick={() => setOpen(true)}>
        {props.label}
      </button>
      {open && (
        <FormDialog
          {...props}
          confirm={props.confirm ?? props.label}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}
