export const LANGUAGES: Record<string, string> = {
  en: "English",
  zh: "Chinese",
  und: "Another language",
};

/** With the value "", the server goes by the names in the schema. */
export function LanguageField(props: {
  value: string;
  onChange: (language: string) => void;
  optional?: boolean;
}) {
  return (
    <label>
      Language of the text
      <select value={props.value} onChange={(event) => props.onChange(event.currentTarget.value)}>
        {props.optional && <option value="">That of the schema's names</option>}
        {Object.entries(LANGUAGES).map(([code, name]) => (
          <option key={code} value={code}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}
