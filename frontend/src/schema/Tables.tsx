import { typeKeys } from "../editor/hints";
import { typesFor } from "../shared/attributes";
import { typeColour } from "../shared/colours";
import { TypeBadge } from "../shared/Marked";
import type { KeyAndColour, Project } from "../shared/types";
import { Head } from "../shared/ui";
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
        <Head names={["Event type", "Key", "Colour", "Roles"]} figures={["Change"]} />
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
        <Head names={["Role", "Key", "Colour", "Concept", "Allowed by"]} figures={["Change"]} />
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

export function AttributeTable({ project: { schema }, onEdit }: Omit<Props, "onKeyOrColour">) {
  const attributes = Object.entries(schema.attributes ?? {});
  if (!attributes.length) return null;
  const act = (label: string, edit: Edit, disabled = false) => (
    <Act
      label={label}
      name={edit.value || edit.name}
      disabled={disabled}
      act={() => onEdit(edit)}
    />
  );
  return (
    <section class="card flush schema-table schema-attributes">
      <table class="stacks" aria-label="Attributes">
        <Head names={["Attribute and values", "Applies to"]} figures={["Change"]} />
        {attributes.map(([name, values]) => {
          const types = typesFor(schema, name);
          return (
            <tbody key={name}>
              <tr>
                <th scope="rowgroup">{name}</th>
                <td class="muted">{types ? types.join(", ") || "No type" : "Every type"}</td>
                <td class="num nowrap">
                  {act("Add a value", { action: "add_value", name, value: "" })}
                  {act("Types", { action: "set_types", name, types: types ?? [] })}
                  {act("Rename", { action: "rename_attribute", name, to: name })}
                  {act("Retire", { action: "retire_attribute", name })}
                </td>
              </tr>
              {values.map((value, place) => (
                <tr key={value}>
                  <th scope="row" colSpan={2}>
                    {value} {place === 0 && <span class="badge">default</span>}
                  </th>
                  <td class="num nowrap">
                    {act("Rename", { action: "rename_value", name, value, to: value })}
                    {act(
                      "Retire",
                      { action: "retire_value", name, value },
                      !place || values.length < 3,
                    )}
                  </td>
                </tr>
              ))}
            </tbody>
          );
        })}
      </table>
    </section>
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

function Act(props: { label: string; name: string; disabled?: boolean; act: () => void }) {
  const { label, name, disabled, act } = props;
  return (
    <button
      type="button"
      class="quiet small"
      aria-label={`${label}: ${name}`}
      disabled={disabled}
      onClick={act}
    >
      {label}
    </button>
  );
}
