import "./quality.css";
import type { ComponentChildren } from "preact";
import { Head } from "../shared/ui";

interface Props {
  title: string;
  about?: ComponentChildren;
  head: string[];
  /** Each row's first cell names it. */
  rows: ComponentChildren[][];
}

/** A card that holds a table of figures. */
export function Table({ title, about, head, rows }: Props) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: where it scrolls, keys must reach it
    <section class="card flush quality-table" aria-label={title} tabIndex={0}>
      <header>
        <h2>{title}</h2>
        {about && <p class="muted small">{about}</p>}
      </header>
      <table>
        <Head names={head} />
        <tbody>
          {rows.map(([name, ...cells], index) => (
            <tr key={index}>
              <th scope="row">{name}</th>
              {cells.map((cell, column) => (
                <td key={column}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
