import { InvalidArgumentError } from "commander";

// Parsers for the values of options. Commander names the option in front of what they throw.

const UNIT_MS = new Map([
  ["s", 1000],
  ["m", 60_000],
  ["h", 3_600_000],
  ["d", 86_400_000],
  ["w", 604_800_000],
]);

export function parseAmount(text: string): number {
  if (/^(\d+\.?\d*|\.\d+)$/.test(text) && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError("It must be a number, 0 or more, such as 2.5.");
}

export function parseCount(text: string): number {
  if (/^\d+$/.test(text) && Number.isSafeInteger(Number(text))) return Number(text);
  throw new InvalidArgumentError("It must be a whole number, 0 or more.");
}

export function parseOrdinal(text: string): number {
  if (/^-?[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Count from 1 for the first, or from -1 for the last.");
}

/** Milliseconds, from text such as `30d` or `1h30m`. A bare number is refused: its unit would be a guess. */
export function parseDuration(text: string): number {
  const parts = [...text.matchAll(/(\d+(?:\.\d+)?)([smhdw])/gy)];
  const ms = parts.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (UNIT_MS.get(unit) ?? 0), 0);
  const isWhole = text !== "" && parts.map(([part]) => part).join("") === text;
  if (isWhole && ms <= Number.MAX_SAFE_INTEGER) return Math.round(ms);
  throw new InvalidArgumentError("It must be a number with a unit (s, m, h, d or w), such as 30d or 1h30m.");
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function parseList(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}
