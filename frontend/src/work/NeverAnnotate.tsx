import { api, apiOf } from "../shared/api";
import type { AnnotatesJson } from "../shared/api-types";
import { Ask } from "../shared/forms";
import { useLoad } from "../shared/hooks";
import type { Project } from "../shared/types";

/** Lets an admin say once that they never annotate, and take it back. */
export function NeverAnnotate({ project, onDone }: { project: Project; onDone: () => unknown }) {
  const url = `${apiOf(project)}/never-annotate`;
  const load = useLoad<AnnotatesJson>(url);
  const changed = () => Promise.all([load.reload(), onDone()]);
  if (load.data?.annotates === false) {
    return (
      <div class="row muted">
        You never annotate, so nothing is sealed for you.
        <Ask
          key="again"
          label="Annotate again"
          title="Annotate again"
          class="link"
          act={() => api.delete(url).then(changed)}
        >
          <p>
            You may have seen anything that was said until now, so you will be given only sentences
            that nobody has answered or flagged yet.
          </p>
        </Ask>
      </div>
    );
  }
  return load.data && project.role === "admin" ? (
    <div class="row muted">
      Answers are sealed for you while you might still annotate their sentences.
      <Ask
        label="I never annotate"
        title="Never annotate in this project"
        class="link"
        act={() => api.put(url).then(changed)}
      >
        <p>
          Nothing will be sealed for you, and you will be given nothing to annotate. You can still
          filter, adjudicate and audit. You can take this back.
        </p>
      </Ask>
    </div>
  ) : null;
}
