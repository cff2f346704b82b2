import { isRecord } from "../core/json.ts";
import { shellQuote } from "../core/text.ts";
import { writtenParts } from "./command/line.ts";
import { covers } from "./command/match.ts";
import type { Part } from "./command/parts.ts";
import { parsePattern } from "./command/pattern.ts";
import type { Word } from "./command/words.ts";

/** Programs whose first words say what they will do, and how many words that takes. */
const SUBCOMMANDS = new Map(
  Object.entries({ git: 1, npm: 1, pnpm: 1, yarn: 1, cargo: 1, go: 1, pip: 1, dotnet: 1, gh: 2 }),
);
/** Subcommands whose arguments name a program to run, or say what is done in their stead. */
const OPEN_ENDED = new Set(
  "run run-script exec x dlx node create init explore tool config alias api extension workspace workspaces bisect submodule rebase difftool filter-branch".split(
    " ",
  ),
);
const MAX_COMMANDS = 20;
const MAX_PATTERN_LENGTH = 1000;

export function hasCommand(input: unknown): boolean {
  return isRecord(input) && input.command !== undefined && input.command !== null;
}

/** Whether each command of the call's line fits one of the patterns, as it would have to fit an allow rule. */
export async function commandsCover(commands: readonly string[], input: unknown): Promise<boolean> {
  if (!hasCommand(input)) return commands.length === 0;
  const patterns = commands.map((command) => parsePattern(command, `(${command})`));
  const parts = await writtenParts(input);
  return parts.length > 0 && parts.every((part) => patterns.some((pattern) => covers(pattern, part)));
}

/**
 * Narrow patterns that cover the call's line: a known subcommand with any arguments, and anything else word for word.
 * There are none where that would take a guess, as for `rm $FILE`.
 */
export async function narrowCommands(input: unknown): Promise<string[] | undefined> {
  const patterns = new Set((await writtenParts(input)).map(patternOf));
  const commands = [...patterns].filter((pattern) => pattern !== undefined).toSorted();
  const isUsable = !patterns.has(undefined) && commands.length <= MAX_COMMANDS;
  return isUsable && (await commandsCover(commands, input)) ? commands : undefined;
}

function patternOf({ words, redirects }: Part): string | undefined {
  const stem = stemOf(words);
  const outward = redirects.filter(({ reachesOut }) => reachesOut);
  const pieces = [
    ...(stem ? [...stem, "*"] : words.map(literal)),
    ...outward.flatMap(({ operator, target }) => [operator, literal(target)]),
  ];
  const pattern = pieces.join(" ");
  return pieces.includes(undefined) || pattern === "" || pattern.length > MAX_PATTERN_LENGTH ? undefined : pattern;
}

function stemOf([program, ...rest]: Word[]): string[] | undefined {
  const depth = typeof program === "string" && SUBCOMMANDS.get(program);
  if (!depth) return undefined;
  const names = rest
    .slice(0, depth)
    .flatMap((word) => (typeof word === "string" && /^[a-z][a-z-]*$/.test(word) && !OPEN_ENDED.has(word) ? word : []));
  return names.length === depth ? [program, ...names] : undefined;
}

/** Quoted so that a star in it stays a star. */
function literal(word: Word): string | undefined {
  if (typeof word !== "string") return undefined;
  return /^[\w@%+=:,./-]+$/.test(word) ? word : shellQuote(word);
}
