import { api, apiOf } from "../shared/api";
import { Ask } from "../shared/forms";
import type { Project } from "../shared/types";
import { MessageField } from "./Thread";

interface Props {
  project: Project;
  flag: number;
  comment: string;
  class?: string;
  onDone: () => unknown;
}

export function ReplyToFlag({ project, flag, comment, onDone, ...props }: Props) {
  const url = `${apiOf(project)}/flags/${flag}/replies`;
  return (
    <Ask
      label="Reply"
      title="Reply to this flag"
      confirm="Send"
      class={props.class}
      act={({ text, resolve }) => api.post(url, { text, resolve: Boolean(resolve) }).then(onDone)}
    >
      <p class="muted" dir="auto">
        {comment}
      </p>
      <MessageField label="Your reply, which its author finds in My work" />
      <label>
        <input type="checkbox" name="resolve" defaultChecked />
        Resolve the flag
      </label>
    </Ask>
  );
}
