import "./charts.css";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { number } from "../shared/format";

export interface Series {
  name: string;
  points: [x: number, y: number][];
  colour?: string;
  dashed?: boolean;
}

export interface ChartProps {
  /** Names the chart for screen readers, which are also given its figures as a table. */
  title: string;
  series: Series[];
  xLabel?: string;
  formatX?: (x: number) => string;
  formatY?: (y: number) => string;
  /** By default the y axis runs from 0 to a round number above the highest point. */
  yMin?: number;
  yMax?: number;
  /** x counts whole things, such as days or versions. */
  wholeX?: boolean;
  height?: number;
}

export interface Scales {
  x: (value: number) => number;
  y: (value: number) => number;
}

const COLOURS = ["var(--accent)", "#12a594", "#f07b22", "#e25ba8", "#8b8d98"];
const [LEFT, RIGHT, TOP] = [46, 22, 10];

export const colourOf = (series: Series, index: number) =>
  series.colour ?? COLOURS[index % COLOURS.length];

/** A step of 1, 2 or 5 times a power of ten that cuts `span` into about `parts`. */
function roundStep(span: number, parts: number): number {
  const power = 10 ** Math.floor(Math.log10(span / parts));
  return ([1, 2, 5].find((times) => times * power * parts >= span) ?? 10) * power;
}

function ticks(low: number, high: number, step: number): number[] {
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(12)));
}

interface Props extends ChartProps {
  /** Room on each side of the points, in units of x. */
  margin?: number;
  swatch: (series: Series, index: number) => ComponentChildren;
  children: (scales: Scales) => ComponentChildren;
}

/** Axes, a legend, the figures under the pointer, and the same figures as a table. */
export function Frame(props: Props) {
  const { series, formatX = number, formatY = number, yMin = 0, height = 200, margin = 0 } = props;
  const figure = useRef<HTMLElement>(null);
  const [width, setWidth] = useState(0);
  const [near, setNear] = useState<number>();
  useLayoutEffect(() => {
    const measure = () => setWidth(figure.current?.clientWidth ?? 0);
    const observer = new ResizeObserver(measure);
    measure();
    if (figure.current) observer.observe(figure.current);
    return () => observer.disconnect();
  }, []);

  const points = series.flatMap((each) => each.points);
  const xs = [...new Set(points.map(([x]) => x))].sort((a, b) => a - b);
  const room = xs.length > 1 ? margin : 0.5;
  const [left, right] = [(xs[0] ?? 0) - room, (xs.at(-1) ?? 0) + room];
  const highest = props.yMax ?? Math.max(yMin, ...points.map(([, y]) => y));
  const counted = !props.yMax && points.every(([, y]) => Number.isInteger(y));
  const yStep = Math.max(roundStep(highest - yMin || 1, 5), counted ? 1 : 0);
  const top = props.yMax ?? (Math.ceil(highest / yStep) * yStep || yStep);
  const xStep = Math.max(roundStep(right - left, Math.max(width / 90, 2)), props.wholeX ? 1 : 0);
  const floor = height - (props.xLabel ? 38 : 22);
  const x = (value: number) => LEFT + ((value - left) / (right - left)) * (width - LEFT - RIGHT);
  const y = (value: number) => floor - ((value - yMin) / (top - yMin)) * (floor - TOP);
  const figureAt = (each: Series, at?: number) => {
    const point = each.points.find(([x]) => x === at);
    return point && formatY(point[1]);
  };

  return (
    <figure class="chart" ref={figure}>
      <svg
        role="img"
        aria-label={props.title}
        height={height}
        onPointerLeave={() => setNear(undefined)}
        onPointerMove={(event) => {
          const at = event.clientX - event.currentTarget.getBoundingClientRect().left;
          setNear([...xs].sort((a, b) => Math.abs(x(a) - at) - Math.abs(x(b) - at))[0]);
        }}
      >
        {width > 0 && (
          <>
            {ticks(yMin, top, yStep).map((tick) => (
              <g key={tick}>
                <line x1={LEFT} x2={width - RIGHT} y1={y(tick)} y2={y(tick)} />
                <text x={LEFT - 8} y={y(tick) + 4} text-anchor="end">
                  {formatY(tick)}
                </text>
              </g>
            ))}
            {(xs.length > 1 ? ticks(left, right, xStep) : xs).map((tick) => (
              <text key={tick} x={x(tick)} y={floor + 16} text-anchor="middle">
                {formatX(tick)}
              </text>
            ))}
            <text x={(LEFT + width - RIGHT) / 2} y={height - 4} text-anchor="middle">
              {props.xLabel}
            </text>
            {near !== undefined && <line x1={x(near)} x2={x(near)} y1={TOP} y2={floor} />}
            {props.children({ x, y })}
          </>
        )}
      </svg>
      {near !== undefined && (
        <div class="chart-tip" style={x(near) > width / 2 ? `left:${LEFT}px` : `right:${RIGHT}px`}>
          <strong>{formatX(near)}</strong>
          {series.map((each) => {
            const shown = figureAt(each, near);
            return shown && <div key={each.name}>{`${each.name}: ${shown}`}</div>;
          })}
        </div>
      )}
      {series.length > 1 && (
        <figcaption>
          {series.map((each, index) => (
            <span key={each.name}>
              <svg
                aria-hidden="true"
                width="22"
                height="10"
                style={{ color: colourOf(each, index) }}
              >
                {props.swatch(each, index)}
              </svg>
              {each.name}
            </span>
          ))}
        </figcaption>
      )}
      <div class="sr-only">
        <table aria-label={props.title}>
          <tbody>
            {xs.map((at) => (
              <tr key={at}>
                <th scope="row">{formatX(at)}</th>
                {series.map((each) => (
                  <td key={each.name}>{`${each.name}: ${figureAt(each, at) ?? "none"}`}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </figure>
  );
}
