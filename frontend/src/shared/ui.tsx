import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { number } from "./format";
import type { Load } from "./hooks";

interface Parent {
  children?: ComponentChildren;
}

/** The page's one h1, a line about it, and its buttons. */
export function PageHeader(props: Parent & { title: string; about?: ComponentChildren }) {
  return (
    <header class="page-header">
      <div>
        <h1>{props.title}</h1>
        {props.about && <p class="muted">{props.about}</p>}
      </div>
      {props.children && <div class="row">{props.children}</div>}
    </header>
  );
}

/** Draws nothing when it has nothing to say, so `<Notice kind="error">{error}</Notice>` can stay. */
export function Notice(props: Parent & { kind?: "info" | "ok" | "warn" | "error" }) {
  const { kind = "info", children } = props;
  return children ? (
    <div class={`notice ${kind}`} role={kind === "error" ? "alert" : "status"}>
      {children}
    </div>
  ) : null;
}

/** An empty page says what to do next. */
export function Empty({ title, children }: Parent & { title: string }) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Loaded<T>({
  of,
  children,
}: {
  of: Load<T>;
  children: (data: T) => ComponentChildren;
}) {
  if (of.gone && of.data === undefined) {
    return (
      <Empty title="This cannot be opened">
        <p role="alert">{of.error}</p>
        <a href="/">Go to your projects</a>
      </Empty>
    );
  }
  return (
    <>
      {of.error && (
        <Notice kind="error">
          {of.error}{" "}
          <button type="button" class="link" onClick={of.reload}>
            Try again
          </button>
        </Notice>
      )}
      {of.data !== undefined ? children(of.data) : !of.error && <p class="loading">Loading…</p>}
    </>
  );
}

/** A table's headings, in this order. `figures` stand on the right, and `actions` has no words. */
export function Head(props: {
  names: string[];
  figures?: string[];
  after?: string[];
  actions?: boolean;
}) {
  const cells = (names: string[] = [], look?: string) =>
    names.map((name) => (
      <th key={name} class={look}>
        {name}
      </th>
    ));
  return (
    <thead>
      <tr>
        {cells(props.names)}
        {cells(props.figures, "num")}
        {cells(props.after)}
        {props.actions && (
          <th>
            <span class="sr-only">Actions</span>
          </th>
        )}
      </tr>
    </thead>
  );
}

/** Pages count from 1. Give `pages`, or `more` where the total is not known. */
export function Pager(props: {
  page: number;
  pages?: number;
  more?: boolean;
  onPage: (page: number) => void;
}) {
  const { page, pages, more = page < (pages ?? 0), onPage } = props;
  if (page <= 1 && !more) return null;
  return (
    <nav class="pager" aria-label="Pages">
      <button type="button" disabled={page <= 1} onClick={() => onPage(page - 1)}>
        Previous
      </button>
      <span class="muted">
        Page {number(page)}
        {pages !== undefined && ` of ${number(pages)}`}
      </span>
      <button type="button" disabled={!more} onClick={() => onPage(page + 1)}>
        Next
      </button>
    </nav>
  );
}

/** A modal dialog that is open for as long as it is drawn. Escape closes it. */
export function Dialog(props: Parent & { title: string; onClose: () => void; wide?: boolean }) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={ref}
      class={props.wide ? "wide" : ""}
      aria-label={props.title}
      onCancel={props.onClose}
    >
      <h2>{props.title}</h2>
      {props.children}
      <button type="button" class="quiet close" aria-label="Close" onClick={props.onClose}>
        ×
      </button>
    </dialog>
  );
}
