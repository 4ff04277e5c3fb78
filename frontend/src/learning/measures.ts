/** The paper's four measures. */
export const MEASURES: [key: string, name: string][] = [
  ["trigger_id", "Trigger identification"],
  ["trigger_cls", "Trigger classification"],
  ["argument_id", "Argument identification"],
  ["argument_cls", "Argument classification"],
];

/** A score from 0 to 1 in points, as papers print it. */
export const points = (share: number | undefined): string =>
  share === undefined ? "–" : (share * 100).toFixed(1);
