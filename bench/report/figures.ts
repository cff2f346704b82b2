export const MB = 1e6;
export const MIB = 2 ** 20;

/** `NaN` for no values. */
export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

export const figure = (value: number) => String(Number(value.toPrecision(3)));

/** The median, then the least and the greatest where they differ. */
export function spread(values: number[]): string {
  if (values.length === 0) return "";
  const [least, greatest] = [figure(Math.min(...values)), figure(Math.max(...values))];
  return least === greatest ? least : `${figure(median(values))} (${least}–${greatest})`;
}
