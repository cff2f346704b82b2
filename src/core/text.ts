import { distance } from "fastest-levenshtein";

/** The candidate that `word` was most likely meant to be, if any is near enough. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  const wanted = word.slice(0, 200).toLowerCase();
  let best: string | undefined;
  let bestScore = Math.max(2, wanted.length * 0.4) + 0.5;
  for (const candidate of candidates) {
    const known = candidate.toLowerCase();
    const overlaps = Math.min(known.length, wanted.length) >= 3 && (known.includes(wanted) || wanted.includes(known));
    const edits = distance(wanted, known);
    const score = overlaps ? Math.min(edits, 2 + edits / 1000) : edits;
    if (score < bestScore) [best, bestScore] = [candidate, score];
  }
  return best;
}

/** " Closest: `x`.", or else the choices, to follow a sentence about an unknown name. */
export function suggest(word: string, candidates: Iterable<string>): string {
  const known = [...candidates];
  const match = closest(word, known);
  if (match !== undefined) return ` Closest: \`${match}\`.`;
  return known.length > 0 && known.length <= 20 ? ` Known: ${known.map((name) => `\`${name}\``).join(", ")}.` : "";
}

/** As `suggest`, where a list of the choices would not help. */
export function suggestClosest(name: string, names: Iterable<string>): string {
  const match = closest(name, names);
  return match === undefined ? "" : ` Closest: \`${match}\`.`;
}

/** A slice that never splits a surrogate pair: each end moves back to the start of its character. */
export function sliceText(text: string, start: number, end: number): string {
  const align = (index: number) => (index > 0 && (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index);
  return text.slice(align(start), align(end));
}

export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${sliceText(text, 0, length - 1)}…`;
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatUsd(usd: number): string {
  return `$${usd.toLocaleString("en-US", { minimumFractionDigits: 2, maximumFractionDigits: usd < 0.01 ? 6 : 4 })}`;
}

/** Compiles a pattern in which `*` stands for any run of characters. Matching never backtracks. */
export function glob(pattern: string): (text: string) => boolean {
  const [head = "", ...middle] = pattern.split("*");
  const tail = middle.pop();
  if (tail === undefined) return (text) => text === head;
  return (text) => {
    if (!text.startsWith(head)) return false;
    let position = head.length;
    for (const part of middle) {
      const found = text.indexOf(part, position);
      if (found < 0) return false;
      position = found + part.length;
    }
    return text.length - position >= tail.length && text.endsWith(tail);
  };
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

/** One word for a POSIX shell, in which nothing is expanded. */
export function shellQuote(word: string): string {
  return `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** What HTTP allows as the name of a header or a cookie. */
export const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
