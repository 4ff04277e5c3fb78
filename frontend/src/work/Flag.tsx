import { Key } from "../editor/keys";
import { Dialog } from "../shared/ui";

interface Props {
  comment: string;
  onInput: (comment: string) => void;
  onFlag: (skip: boolean) => void;
  onClose: () => void;
  maySkip: boolean;
}

export function FlagDialog({ comment, onInput, onFlag, onClose, maySkip }: Props) {
  const isEmpty = !comment.trim();
  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229)
      return;
    event.preventDefault();
    if (!isEmpty) onFlag(false);
  }
  return (
    <Dialog title="Flag this sentence" onClose={onClose}>
      <label>
        What should an admin look at?
        <textarea
          rows={3}
          maxLength={2000}
          dir="auto"
          value={comment}
          onInput={(event) => onInput(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
      </label>
      <div class="row">
        <button type="button" class="primary" disabled={isEmpty} onClick={() => onFlag(false)}>
          Flag <Key name="Enter" />
        </button>
        {maySkip && (
          <button type="button" disabled={isEmpty} onClick={() => onFlag(true)}>
            Flag and skip
          </button>
        )}
      </div>
    </Dialog>
  );
}
