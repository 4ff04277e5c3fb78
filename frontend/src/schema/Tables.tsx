import { typeKeys } from "../editor/hints";
import { typeColour } from "../shared/colours";
import { TypeBadge } from "../shared/Marked";
import type { KeyAndColour, Project } from "../shared/types";
import { KeyAndColourCells } from "./KeyAndColourCells";
import type { Edit, Kind } from "./types";

interface Props {
  project: Project;
  onEdit: (edit: Edit) => void;
  onKeyOrColour: (kind: Kind, name: string, change: KeyAndColour) => Promise<boolean>;
}

export function TypeTable(
  props: Props & { added: string[]; onSecondLook: (type: string) => void },
) {
  const { project, onEdit, onKeyOrColour } = props;
  const keys = typeKeys(project);
  return (
    <section class="card flush schema-table">
      <table class="stacks" aria-label="Event types">
        <Head columns={["Event type", "Key", "Colour", "Roles"]} />
        <tbody>
          {Object.entries(project.schema.event_types).map(([name, roles], index) => (
            <tr key={name}>
              <th scope="row">
                <TypeBadge project={project} type={name} />
              </th>
              <KeyAndColourCells
                name={`the type ${name}`}
                look={project.looks.types?.[name] ?? {}}
                usual={{ key: keys[index], colour: typeColour(project, name) }}
                onChange={(change) => onKeyOrColour("type", name, change)}
              />
              <td class="muted">{roles.join(", ") || "None"}</td>
              <td class="num nowrap">
                {props.added.includes(name) && (
                  <Act label="Look again" name={name} act={() => props.onSecondLook(name)} />
                )}
                <Act
                  label="Roles"
                  name={name}
                  act={() => onEdit({ action: "set_roles", name, roles })}
                />
                <Changes kind="type" name={name} onEdit={onEdit} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

export function RoleTable({ project, onEdit, onKeyOrColour }: Props) {
  const types = Object.entries(project.schema.event_types);
  const allowing = (role: string) => types.filter(([, own]) => own.includes(role)).map(([t]) => t);
  return (
    <section class="card flush schema-table">
      <table class="stacks" aria-label="Roles">
        <Head columns={["Role", "Key", "Colour", "Concept", "Allowed by"]} />
        <tbody>
          {Object.entries(project.schema.roles).map(([name, concept]) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <KeyAndColourCells
                name={`the role ${name}`}
                look={project.looks.roles?.[name] ?? {}}
                usual={{}}
                onChange={(change) => onKeyOrColour("role", name, change)}
              />
              <td>{concept}</td>
              <td class="muted">{allowing(name).join(", ") || "No type"}</td>
              <td class="num nowrap">
                <Act
                  label="Concept"
                  name={name}
                  act={() => onEdit({ action: "set_concept", name, concept })}
                />
                <Changes kind="role" name={name} onEdit={onEdit} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function Head({ columns }: { columns: string[] }) {
  return (
    <thead>
      <tr>
        {columns.map((column) => (
          <th key={column}>{column}</th>
        ))}
        <th class="num">Change</th>
      </tr>
    </thead>
  );
}

function Changes({ kind, name, onEdit }: { kind: Kind; name: string; onEdit: Props["onEdit"] }) {
  return (
    <>
      <Act
        label="Rename"
        name={name}
        act={() => onEdit({ action: `rename_${kind}`, name, to: name })}
      />
      <Act
        label="Merge"
        name={name}
        act={() => onEdit({ action: `merge_${kind}`, name, to: "" })}
      />
      <Act label="Retire" name={name} act={() => onEdit({ action: `retire_${kind}`, name })} />
    </>
  );
}

function Act({ label, name, act }: { label: string; name: string; act: () => void }) {
  return (
    <button type="button" class="quiet small" aria-label={`${label}: ${name}`} onClick={act}>
      {label}
    </button>
  );
}
