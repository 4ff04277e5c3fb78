import "./charts.css";
import { number } from "../shared/format";

export interface Bar {
  name: string;
  value: number;
  colour?: string;
  href?: string;
  /** Follows the figure, in grey. */
  note?: string;
}

interface Props {
  title: string;
  bars: Bar[];
  max?: number;
  format?: (value: number) => string;
}

/** Horizontal bars, each with its name and its figure written out. */
export function Bars({ title, bars, max, format = number }: Props) {
  const longest = max ?? Math.max(...bars.map((bar) => bar.value));
  return (
    <ul class="chart-bars" aria-label={title}>
      {bars.map(({ name, value, colour, href, note }) => (
        <li key={name}>
          <bdi title={name}>{href ? <a href={href}>{name}</a> : name}</bdi>
          <span class="chart-track">
            {value > 0 && <i style={{ width: `${(value / longest) * 100}%`, color: colour }} />}
          </span>
          <span class="num">{format(value)}</span>
          <span class="num muted small">{note}</span>
        </li>
      ))}
    </ul>
  );
}
