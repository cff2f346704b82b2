import { FairleadError } from "../../core/errors.ts";

/** The literal runs of a word, between its stars. A word with no star has one. */
export type WordPattern = string[];

export interface Pattern {
  /** `null` is a star on its own: any number of words. */
  words: (WordPattern | null)[];
  redirects: { operator: string; target: WordPattern }[];
}

const TOKEN = /\s*(?:(?:\d*(>>|>\||>&|<&|<>|>|<)|(&>>?))|((?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\<>|&;])+))/sy;
const PIECE = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)|(.)/gs;

/** Reads what stands between a rule's brackets. Throws if it is not one simple command. */
export function parsePattern(source: string, rule: string): Pattern {
  const refuse = (problem: string) => new FairleadError("usage", `The rule \`${rule}\` ${problem}`);
  const text = source.trim();
  if (text === "") throw refuse("has no command. Name one, as in `shell(git status *)`, or drop the brackets.");
  const pattern: Pattern = { words: [], redirects: [] };
  const tokens = new RegExp(TOKEN);
  let operator: string | undefined;
  while (tokens.lastIndex < text.length) {
    const rest = text.slice(tokens.lastIndex).trimStart();
    const match = tokens.exec(text);
    if (!match && /^[|&;]/.test(rest)) {
      throw refuse("joins commands, but each is judged by itself. Write one rule for each, or quote the character.");
    }
    if (!match) throw refuse("has a quote that is not closed, or ends in a backslash.");
    const word = match[3];
    if (word === undefined && operator !== undefined) break;
    if (word === undefined) operator = match[1] ?? match[2];
    else if (operator === undefined) pattern.words.push(word === "*" ? null : runsOf(word));
    else {
      pattern.redirects.push({ operator, target: runsOf(word) });
      operator = undefined;
    }
  }
  if (operator !== undefined) throw refuse(`needs a file after \`${operator}\`.`);
  return pattern;
}

function runsOf(word: string): WordPattern {
  const runs = [""];
  for (const [, single, double, escaped, plain] of word.matchAll(PIECE)) {
    if (plain === "*") runs.push("");
    else runs.push(`${runs.pop()}${single ?? double?.replace(/\\([$`"\\])/g, "$1") ?? escaped ?? plain}`);
  }
  return runs;
}
