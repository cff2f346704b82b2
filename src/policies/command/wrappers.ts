import { ANY_WORD, ANY_WORDS, couldStartWith, headOf, isAssignment, type Word } from "./words.ts";

/** What a command goes on to run: other words, a line of shell, or the script on its standard input. */
export type Inner = { words: Word[]; isGuess?: true } | { script: Word } | "input";

interface Syntax {
  /** The options that take a value: letters, and long names. */
  short?: string;
  long?: string;
  /** How many words stand between the options and the command. */
  operands?: number;
}

const PREFIXES = new Map<string, Syntax>(
  Object.entries({
    builtin: {},
    busybox: {},
    chroot: { long: "userspec groups", operands: 1 },
    command: {},
    doas: { short: "aCu" },
    env: { short: "aCPSu", long: "argv0 chdir split-string unset" },
    exec: { short: "a" },
    flock: { short: "Ew", long: "conflict-exit-code timeout wait", operands: 1 },
    ionice: { short: "cn", long: "class classdata" },
    nice: { short: "n", long: "adjustment" },
    nohup: {},
    setsid: {},
    stdbuf: { short: "eio", long: "error input output" },
    sudo: {
      short: "CDghpRrTtUu",
      long: "close-from chdir group host prompt chroot role command-timeout type other-user user",
    },
    taskset: { operands: 1 },
    time: { short: "fo", long: "format output" },
    timeout: { short: "ks", long: "kill-after signal", operands: 1 },
    watch: { short: "nq", long: "interval equexit" },
    xargs: { short: "adEILnPs", long: "arg-file delimiter max-args max-procs max-chars process-slot-var" },
  }),
);
const GIT: Syntax = { short: "Cc", long: "git-dir work-tree namespace config-env super-prefix attr-source" };
const SHELLS = new Set(["sh", "bash", "dash", "ash", "ksh", "zsh"]);

/** One step inward. Where an expansion leaves the reading open, every reading is given. */
export function* innerOf(words: Word[]): Generator<Inner> {
  const [name, ...args] = words;
  if (name === undefined) return;
  if (isAssignment(name)) return yield { words: args };
  const end = typeof name === "string" ? name : name.tail;
  if (end.includes("/")) return yield { words: [end.slice(end.lastIndexOf("/") + 1), ...args] };
  // The expansion may hold a slash, which would make the head a folder's name.
  if (typeof name !== "string" && name.head !== "") return yield { words: [{ ...name, head: "" }, ...args] };
  if (typeof name !== "string") return yield* name.repeats ? [] : suffixes(args);

  const syntax = PREFIXES.get(name);
  if (syntax) yield* prefixed(name, args, syntax);
  else if (SHELLS.has(name)) yield* shell(args);
  else if (name === "git") yield* git(args);
  else if (name === "find") yield* find(args);
  else if (name === "eval") yield { script: joined(args[0] === "--" ? args.slice(1) : args) };
  else if (name === "trap" && args.length > 1) yield { script: args[args[0] === "--" ? 1 : 0] ?? "" };
  else if (name === "alias")
    yield* args.map((arg) => ({ script: joined([arg], (text) => text.replace(/^[^=]*=?/, "")) }));
  else if (name === "su") yield* optionScript(args, /^(-[a-z]*c|--command(=|$))/);
  else if ((name === "source" || name === ".") && isStream(args[0])) yield { script: ANY_WORD };
}

function* prefixed(name: string, args: Word[], syntax: Syntax): Generator<Inner> {
  const { options, rest, isCertain } = readOptions(args, syntax);
  if (!isCertain) return yield* suffixes(name === "xargs" ? [...rest, ANY_WORDS] : rest);
  const has = (pattern: RegExp) => options.some((option) => pattern.test(headOf(option)));
  if (name === "command" && has(/^-p*[vV]/)) return;
  // `env -S` splits its text by rules of its own.
  if (name === "env" && has(/^(-[i0v]*S|--s)/)) yield { script: ANY_WORD };
  else if (name === "flock" && /^(-c|--command)$/.test(headOf(rest[0] ?? ""))) yield { script: rest[1] ?? "" };
  else if (name === "watch" && !has(/^(-x|--exec)$/)) yield { script: joined(rest) };
  else if (name === "sudo" && rest.length === 0 && has(/^(-[a-zA-Z]*[is]|--shell|--login)$/)) yield "input";
  else if (name === "xargs") yield { words: rest.length === 0 ? [] : withInput(options, rest) };
  else yield { words: rest };
}

/** `isCertain` is false if reading stopped at an expansion that may be an option, or more than one word. */
function readOptions(args: Word[], { short = "", long = "", operands = 0 }: Syntax) {
  let index = 0;
  const split = (isCertain: boolean) => ({ options: args.slice(0, index), rest: args.slice(index), isCertain });
  let values = 0;
  let hasEnded = false;
  for (const arg of args) {
    if (typeof arg !== "string" && (arg.repeats || (values === 0 && couldStartWith(arg, "-")))) return split(false);
    if (values > 0) values--;
    else if (hasEnded || typeof arg !== "string" || !arg.startsWith("-")) {
      if (operands-- === 0) break;
      hasEnded = true;
    } else if (arg === "--") hasEnded = true;
    else if (arg.startsWith("--")) values = Number(long.split(" ").some((name) => name.startsWith(arg.slice(2))));
    else values = Number(arg.split("").findIndex((letter) => short.includes(letter)) === arg.length - 1);
    index++;
  }
  return split(true);
}

function* suffixes(words: Word[]): Generator<Inner> {
  for (const index of words.keys()) yield { words: words.slice(index), isGuess: true };
}

/** `xargs` appends what it reads, or puts it in place of a marker. */
function withInput(options: Word[], command: Word[]): Word[] {
  for (const [index, option] of options.entries()) {
    const [, flag, attached] = /^(-[0prtx]*[Ii]|--replace=?)(.*)$/s.exec(headOf(option)) ?? [];
    if (flag === undefined) continue;
    const marker = attached || (flag.endsWith("I") ? options[index + 1] : "{}");
    return typeof marker === "string" ? command.map((word) => filled(word, marker)) : [ANY_WORDS];
  }
  return [...command, ANY_WORDS];
}

function filled(word: Word, marker: string): Word {
  if (typeof word !== "string") return { ...ANY_WORD, repeats: word.repeats };
  const [head = "", ...others] = word.split(marker);
  return others.length === 0 ? word : { head, tail: others.at(-1) ?? "", repeats: false };
}

function* shell(args: Word[]): Generator<Inner> {
  let flags = "";
  let values = 0;
  for (const arg of args) {
    if (typeof arg !== "string" && (arg.repeats || couldStartWith(arg, "-"))) return yield { script: ANY_WORD };
    const text = headOf(arg);
    if (values > 0) values--;
    else if (text === "--version" || text === "--help") return;
    else if (text.startsWith("--")) values = Number(text === "--rcfile" || text === "--init-file");
    else if (/^[-+]/.test(text)) {
      flags += text;
      values = text.replace(/[^oO]/g, "").length;
    } else if (flags.includes("c")) return yield { script: arg };
    else if (flags.includes("s")) break;
    else return yield* isStream(arg) ? [{ script: ANY_WORD }] : [];
  }
  yield "input";
}

function* git(args: Word[]): Generator<Inner> {
  const { options, rest, isCertain } = readOptions(args, GIT);
  const setsAlias = options.some((option, index) =>
    typeof option === "string"
      ? /^(--config-env=)?alias\./i.test(option)
      : options[index - 1] === "-c" && couldStartWith(option, "alias."),
  );
  if (setsAlias) yield { script: ANY_WORD };
  if (options.length > 0) yield { words: ["git", ...rest] };
  else if (!isCertain) yield { words: ["git", ...rest.slice(1)] };
}

function* find(args: Word[]): Generator<Inner> {
  for (const [index, arg] of args.entries()) {
    if (typeof arg !== "string" || !/^-(exec|ok)(dir)?$/.test(arg)) continue;
    const rest = args.slice(index + 1);
    const end = rest.findIndex((word, at) => word === ";" || (word === "+" && rest[at - 1] === "{}"));
    const words = rest.slice(0, end < 0 ? undefined : end).map((word) => filled(word, "{}"));
    yield { words: rest[end] === "+" ? [...words, ANY_WORDS] : words };
  }
}

function* optionScript(args: Word[], option: RegExp): Generator<Inner> {
  const index = args.findIndex((arg) => option.test(headOf(arg)));
  const found = args[index];
  if (found === undefined) return yield "input";
  yield { script: joined([found], (text) => text.replace(option, "")) || (args[index + 1] ?? "") };
}

function isStream(word: Word | undefined): boolean {
  return /^\/(dev|proc)\//.test(headOf(word ?? ""));
}

function joined(words: Word[], change = (text: string) => text): Word {
  return words.every((word) => typeof word === "string") ? change(words.join(" ")) : ANY_WORD;
}
