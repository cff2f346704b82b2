import type { Assignment, Word as SyntaxWord, WordPart } from "unbash";

/** A word whose value only the running shell knows. It starts with `head` and ends with `tail`. */
export interface OpenWord {
  head: string;
  tail: string;
  /** It may turn into any number of such words, or none. */
  repeats: boolean;
}

/** A word after quote removal. */
export type Word = string | OpenWord;

export const ANY_WORD: OpenWord = { head: "", tail: "", repeats: false };
export const ANY_WORDS: OpenWord = { head: "", tail: "", repeats: true };

export function headOf(word: Word): string {
  return typeof word === "string" ? word : word.head;
}

export function couldStartWith(word: Word, start: string): boolean {
  return headOf(word).startsWith(start) || (typeof word !== "string" && start.startsWith(word.head));
}

export function isAssignment(word: Word): boolean {
  return /^[A-Za-z_]\w*\+?=/.test(headOf(word));
}

/** What a word of the source may become. An unquoted expansion is split, so it gives an open run of words. */
export function wordsOf(word: SyntaxWord | Assignment): Word[] {
  if (word.type === "Assignment") return [assignmentOf(word)];
  const pieces = word.parts?.flatMap((part) => piecesOf(part, false)) ?? [word.value];
  const joined = join(pieces);
  if (typeof joined === "string" || !pieces.includes(SPLIT)) return [joined];
  return joined.head === "" ? [ANY_WORDS] : [{ ...ANY_WORD, head: joined.head }, ANY_WORDS];
}

function assignmentOf({ name, append, index, value }: Assignment): Word {
  const head = `${name}${append ? "+" : ""}=`;
  if (index || value.type === "ArrayValue") return { ...ANY_WORD, head };
  const joined = join([head, ...(value.parts?.flatMap((part) => piecesOf(part, false)) ?? [value.value])]);
  return typeof joined === "string" ? joined : { ...joined, repeats: false };
}

const SPLIT: OpenWord = { ...ANY_WORDS };

function piecesOf(part: WordPart, isQuoted: boolean): Word[] {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [part.value];
    case "DoubleQuoted":
    case "LocaleString":
      return part.parts.flatMap((child) => piecesOf(child, true));
    case "ProcessSubstitution":
      return ["/dev/fd/", ANY_WORD];
    case "Glob":
    case "ExtendedGlob":
    case "BraceExpansion":
      return [/[$`]/.test(part.text) ? SPLIT : ANY_WORDS];
    case "SimpleExpansion":
    case "ParameterExpansion":
      // Quotes do not keep "$@" and "${list[@]}" in one word, and "${!name}" may be either.
      return [isQuoted && !/@|^\$\{!/.test(part.text) ? ANY_WORD : SPLIT];
    case "CommandExpansion":
    case "ArithmeticExpansion":
      break;
  }
  return [isQuoted ? ANY_WORD : SPLIT];
}

function join(pieces: Word[]): Word {
  const text = (some: Word[]) => some.map(headOf).join("");
  const first = pieces.findIndex((piece) => typeof piece !== "string");
  if (first < 0) return text(pieces);
  return {
    head: text(pieces.slice(0, first)),
    tail: text(pieces.slice(pieces.findLastIndex((piece) => typeof piece !== "string") + 1)),
    repeats: pieces.some((piece) => typeof piece !== "string" && piece.repeats),
  };
}
