interface Props {
  legend: string;
  options: string[];
  chosen: string[];
  /** Show each one's place in `chosen`, which follows the order of ticking. */
  ordered?: boolean;
  onChange: (chosen: string[]) => void;
}

export function Choices({ legend, options, chosen, ordered, onChange }: Props) {
  const toggle = (name: string) =>
    onChange(chosen.includes(name) ? chosen.filter((own) => own !== name) : [...chosen, name]);
  return (
    <fieldset>
      <legend>{legend}</legend>
      <div class="schema-choices">
        {options.map((name) => (
          <label key={name}>
            <input type="checkbox" checked={chosen.includes(name)} onChange={() => toggle(name)} />
            {name}
            {ordered && chosen.includes(name) && (
              <span class="badge" aria-hidden="true">
                {chosen.indexOf(name) + 1}
              </span>
            )}
          </label>
        ))}
      </div>
    </fieldset>
  );
}
