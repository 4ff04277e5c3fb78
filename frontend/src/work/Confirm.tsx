import { Key } from "../editor/keys";
import { Dialog } from "../shared/ui";

interface Props {
  title: string;
  reason: string;
  onConfirm: () => void;
  onClose: () => void;
}

/** Asks before an answer that may be a slip. A double click or a held key does not answer it. */
export function Confirm({ title, reason, onConfirm, onClose }: Props) {
  return (
    <Dialog title={title} onClose={onClose}>
      <p role="alert">{reason}</p>
      <div class="row">
        <button
          type="button"
          class="primary"
          onKeyDown={(event) => event.repeat && event.preventDefault()}
          onClick={(event) => event.detail > 1 || onConfirm()}
        >
          Submit <Key name="Enter" />
        </button>
        <button type="button" onClick={(event) => event.detail > 1 || onClose()}>
          Go back <Key name="Escape" />
        </button>
      </div>
    </Dialog>
  );
}
