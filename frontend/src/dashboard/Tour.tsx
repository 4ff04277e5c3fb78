import type { Project } from "../shared/types";

const STOPS = [
  ["annotate", "Annotate", "Start from a hint, or from the starter's suggestion once it is built."],
  ["pilot", "Join the pilot", "Label six sentences, and see where the three of you differ."],
  ["changes", "Read a change of guidelines", "Annotators are told before their next sentence."],
  [
    "words?q=gives",
    "Correct in bulk",
    "Two uses of “gives” have the wrong type. Mend both at once.",
  ],
  ["link", "Link characters", "Confirm who “she” and “him” are, scene by scene."],
  ["films", "Read the film", "See where events happen, and who does what to whom."],
  ["models", "Retrain", "Teach the model the accepted labels, and try it on a sentence."],
  ["datasets", "Freeze a release", "Read the card of v1, and compare v1 with one of your own."],
];

/** What there is to try in the demo. */
export function Tour({ project }: { project: Project }) {
  return (
    <details class="card" open>
      <summary>A tour of the demo</summary>
      <ol class="grid dash-tour">
        {STOPS.map(([page, name, what]) => (
          <li key={page}>
            <a href={`/p/${project.slug}/${page}`}>{name}</a>
            <p class="muted small">{what}</p>
          </li>
        ))}
      </ol>
      <p class="muted small">
        The demo's labels and its two annotators' answers are model-labelled. Their slips and their
        times are made up.
      </p>
    </details>
  );
}
