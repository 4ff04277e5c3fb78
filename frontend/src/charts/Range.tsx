import "./charts.css";
import type { Estimate } from "../shared/api-types";
import { percent } from "../shared/format";

/** A share from 0 to 1 with its interval, drawn and written out. */
export function Range({ of }: { of: Estimate | null }) {
  if (!of) return <span class="muted">–</span>;
  const at = (share: number) => `${share * 100}%`;
  return (
    <span class="chart-range">
      <strong class="num">{percent(of.value, 1)}</strong>
      <svg aria-hidden="true" width="72" height="10">
        <rect y="4" width="100%" height="2" style="color:var(--line)" />
        <rect x={at(of.low)} y="2" width={at(of.high - of.low)} height="6" opacity="0.35" />
        <circle cx={at(of.value)} cy="5" r="3" />
      </svg>
      <span class="muted small">
        {Math.floor(of.low * 100)}–{Math.ceil(of.high * 100)}%
      </span>
    </span>
  );
}
