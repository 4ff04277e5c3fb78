import { useState } from "preact/hooks";
import { Notice } from "../shared/ui";

/** A link or token that the server shows only once. */
export function Secret({ label, value }: { label: string; value: string }) {
  const [copied, setCopied] = useState("");
  return (
    <Notice kind="ok">
      <div class="row">
        <label class="grow">
          {label}
          <input readOnly value={value} onFocus={(event) => event.currentTarget.select()} />
        </label>
        {/* Browsers offer the clipboard only on https and on loopback. */}
        {navigator.clipboard && (
          <button
            type="button"
            onClick={() => navigator.clipboard.writeText(value).then(() => setCopied(value))}
          >
            {copied === value ? "Copied" : "Copy"}
          </button>
        )}
      </div>
    </Notice>
  );
}
