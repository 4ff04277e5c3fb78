const RULES = [
  ["shoot", "any form of the word: shoots, shot, SHOOTING"],
  ['"shot"', "only this spelling"],
  ["open fire", "words in a row: opens fire"],
  ["kick, punch", "either one"],
  ["walk/run into", "either word in that place"],
  ["(take off, run) after", "either phrase in that place"],
  ["blow [up]", "an optional word"],
  ["blow ... up", "a gap of up to four words"],
  ["tie _ up", "any one word"],
  ["explo*", "a word that starts so"],
  ["hit <someone>", "a pronoun or a capitalised name"],
  ["shoot but not shoot ... look", "an exception: not “shoots him a look”"],
];

export function Help() {
  return (
    <aside class="template-help" aria-label="The template language">
      <h3>How to write a pattern</h3>
      <dl>
        {RULES.map(([example, meaning]) => (
          <div key={example}>
            <dt>
              <code>{example}</code>
            </dt>
            <dd class="muted">{meaning}</dd>
          </div>
        ))}
      </dl>
    </aside>
  );
}
