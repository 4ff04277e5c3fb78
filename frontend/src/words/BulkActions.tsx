import { useState } from "preact/hooks";
import type { CorrectionJson, ReadingJson, WordUseJson } from "../shared/api-types";
import { number } from "../shared/format";
import { Choice, named } from "../shared/forms";
import type { Project } from "../shared/types";
import { PreviewDialog } from "./PreviewDialog";

interface Props {
  project: Project;
  /** The ticked uses, or with `all` those on show. */
  picked: WordUseJson[];
  all: boolean;
  search: Record<string, string | undefined>;
  readings: ReadingJson[];
  onDone: (correction: CorrectionJson) => unknown;
  onStale: () => unknown;
}

type FormProps = Props & { selection: object; onClose: () => void };

const REMOVE = "Remove the argument";

const ACTIONS = {
  "Change type": ChangeType,
  "Change role": ChangeRole,
  "Remove event": (props: FormProps) => (
    <PreviewDialog
      {...props}
      title="Remove these events, with their arguments"
      request={{ action: "remove_event", ...props.selection }}
    />
  ),
  "Send to audit": (props: FormProps) => (
    <PreviewDialog
      {...props}
      title="Send these labels to audit"
      request={{ action: "audit", ...props.selection }}
    />
  ),
};

export function BulkActions(props: Props) {
  const { picked, all, search } = props;
  const [open, setOpen] = useState<keyof typeof ACTIONS>();
  const uses = picked.map(({ id, position, type, role, revision }) => ({
    sentence: id,
    ...{ position, type, role, revision },
  }));
  const selection = { matching: search, ...(all ? {} : { uses }) };
  const anyMarked = all ? search.marked !== "not" : picked.some((use) => use.type);
  const Form = open && ACTIONS[open];
  return (
    <>
      {(Object.keys(ACTIONS) as (keyof typeof ACTIONS)[]).map((name) => (
        <button
          key={name}
          type="button"
          disabled={!anyMarked && name !== "Send to audit"}
          onClick={() => setOpen(name)}
        >
          {name}
        </button>
      ))}
      {Form && <Form {...props} selection={selection} onClose={() => setOpen(undefined)} />}
    </>
  );
}

function ChangeType(props: FormProps) {
  const types = props.project.schema.event_types;
  const usual = props.readings.find(
    ({ type, role }) => type && !role && props.picked.some((use) => use.type !== type),
  );
  const [type, setType] = useState(usual?.type ?? "");
  const [roles, setRoles] = useState<Record<string, string | null>>({});
  return (
    <PreviewDialog
      {...props}
      title="Change the type of these events"
      request={type ? { action: "change_type", type, roles, ...props.selection } : null}
      fields={(preview) => (
        <>
          <Choice
            label="New type"
            any="Choose a type"
            value={type}
            options={named(Object.keys(types))}
            onChange={(chosen) => [setType(chosen), setRoles({})]}
          />
          {preview?.roles
            .filter(({ role, to }) => role !== to || role in roles)
            .map(({ role, to, arguments: times }) => (
              <Choice
                key={`${role}/${to}`}
                label={`${role} (${number(times)}) becomes`}
                any={REMOVE}
                value={to ?? ""}
                options={named(types[type] ?? [])}
                onChange={(chosen) => setRoles({ ...roles, [role]: chosen || null })}
              />
            ))}
        </>
      )}
    />
  );
}

function ChangeRole(props: FormProps) {
  const { picked, search } = props;
  const types = props.project.schema.event_types;
  const offered = [...new Set(picked.flatMap((use) => types[use.type] ?? []))];
  const inHand = search.role_before ?? search.role_after ?? picked.find((use) => use.role)?.role;
  const [from, setFrom] = useState(inHand ?? offered[0] ?? "");
  const [to, setTo] = useState("");
  const [swap, setSwap] = useState(false);
  const removes = to === REMOVE;
  const roles = { [from]: removes ? null : to, ...(swap && !removes ? { [to]: from } : {}) };
  return (
    <PreviewDialog
      {...props}
      title="Change a role in these events"
      request={to && to !== from ? { action: "change_roles", roles, ...props.selection } : null}
      fields={() => (
        <>
          <Choice label="Old role" value={from} options={named(offered)} onChange={setFrom} />
          <Choice
            label="New role"
            any="Choose a role"
            value={to}
            options={named([...offered.filter((role) => role !== from), REMOVE])}
            onChange={setTo}
          />
          <label>
            <input
              type="checkbox"
              checked={swap}
              disabled={removes}
              onChange={() => setSwap(!swap)}
            />
            Swap the two
          </label>
        </>
      )}
    />
  );
}
