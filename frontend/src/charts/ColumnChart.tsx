import { type ChartProps, colourOf, Frame } from "./Frame";

/** A column at each whole x. A dashed series is drawn hollow, as for a forecast. */
export function ColumnChart(props: ChartProps) {
  const look = (dashed?: boolean) => (dashed ? "hollow" : undefined);
  return (
    <Frame
      {...props}
      wholeX
      margin={0.5}
      swatch={(series) => <rect class={look(series.dashed)} x="6" y="1" width="10" height="8" />}
    >
      {({ x, y }) => {
        const width = Math.min((x(1) - x(0)) * 0.7, 36);
        return props.series.map((series, index) => (
          <g key={index} style={{ color: colourOf(series, index) }}>
            {series.points.map(([at, value]) => (
              <rect
                key={at}
                class={look(series.dashed)}
                x={x(at) - width / 2}
                y={y(value)}
                width={width}
                height={y(0) - y(value)}
                rx="1.5"
              />
            ))}
          </g>
        ));
      }}
    </Frame>
  );
}
