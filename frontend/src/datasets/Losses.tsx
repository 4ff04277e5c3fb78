import type { LossJson } from "../shared/api-types";
import { number } from "../shared/format";

export function Losses({ title, losses }: { title: string; losses: LossJson[] }) {
  if (!losses.length) return null;
  return (
    <table class="datasets-losses">
      <caption>{title}</caption>
      <tbody>
        {losses.map((loss) => (
          <tr key={loss.what}>
            <td class="num">{number(loss.count)} ×</td>
            <td>
              {loss.what}
              <div class="muted small">First: {loss.examples.join("; ")}</div>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
