import "./guidance.css";
import type { ComponentChildren } from "preact";
import type { ReplyJson } from "../shared/api-types";
import { ago } from "../shared/format";

export function Message(props: { person: string; at: string; children: ComponentChildren }) {
  return (
    <blockquote>
      <span class="muted">
        {props.person}, {ago(props.at)}:{" "}
      </span>
      {props.children}
    </blockquote>
  );
}

export function Replies({ replies }: { replies: ReplyJson[] }) {
  return (
    <>
      {replies.map(({ person, at, text }, index) => (
        <Message key={index} person={person} at={at}>
          <bdi>{text}</bdi>
        </Message>
      ))}
    </>
  );
}

export function MessageField({ label }: { label: string }) {
  return (
    <label>
      {label}
      <textarea name="text" required rows={3} maxLength={2000} dir="auto" />
    </label>
  );
}
