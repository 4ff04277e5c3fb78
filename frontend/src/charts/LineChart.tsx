import { type ChartProps, colourOf, Frame, type Series } from "./Frame";

// Each series has a shape of its own, so colour is never the only sign.
const SHAPES = [
  "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
  "m-3-3h6v6h-6z",
  "m0-4l4 7h-8z",
  "m0-4l4 4l-4 4l-4-4z",
  "m0 4l4-7h-8z",
];
const MOST_MARKERS = 40;

function Line(props: { series: Series; index: number; path: string[]; marked: string[] }) {
  const shape = SHAPES[props.index % SHAPES.length];
  return (
    <g style={{ color: colourOf(props.series, props.index) }}>
      <polyline points={props.path.join(" ")} stroke-dasharray={props.series.dashed ? "5 4" : ""} />
      <path d={props.marked.map((at) => `M${at}${shape}`).join("")} />
    </g>
  );
}

/** Lines through each series' points, in the order given. */
export function LineChart(props: ChartProps) {
  return (
    <Frame
      {...props}
      swatch={(series, index) => (
        <Line series={series} index={index} path={["0,5", "22,5"]} marked={["11,5"]} />
      )}
    >
      {({ x, y }) =>
        props.series.map((series, index) => {
          const path = series.points.map((point) => `${x(point[0])},${y(point[1])}`);
          const marked = path.length > MOST_MARKERS ? path.slice(-1) : path;
          return <Line key={index} series={series} index={index} path={path} marked={marked} />;
        })
      }
    </Frame>
  );
}
