import { type Command, forEachChild, parse, type SyntaxNode } from "unbash";
import { inputOf, type Redirect, redirectsOf } from "./redirects.ts";
import { ANY_WORD, ANY_WORDS, isAssignment, type Word, wordsOf } from "./words.ts";
import { innerOf } from "./wrappers.ts";

/** One simple command of a line, or one that such a command goes on to run. */
export interface Part {
  /** The command as the line spells it. An inner part has the text of the one that runs it. */
  text: string;
  /** Leading assignments included. */
  words: Word[];
  redirects: Redirect[];
  /** Found behind a prefix, a path or `bash -c`. Deny and ask rules see it, and allow rules do not. */
  isInner: boolean;
  /** One of several readings, where an expansion leaves open which words are the command. */
  isGuess?: boolean;
  /** Why it cannot be told which program this runs. No allow rule matches it. */
  doubt?: string;
}

const MAX_LENGTH = 200_000;
/** Of substitutions, compound commands and prefixes together. */
const MAX_NESTING = 64;
/** Words and characters read, over all readings of the line. */
const MAX_WORK = 2_000_000;
const MAX_PARTS = 10_000;

interface Place {
  depth: number;
  /** Those of the compound commands around. */
  redirects: Redirect[];
  /** The written part that runs this script. */
  owner?: Part;
  isGuess?: boolean;
  /** The shell expands even quoted text here, as in arithmetic and subscripts. */
  isEvaluated?: boolean;
  /** The command that the keyword `time` stands before. */
  timed?: SyntaxNode;
}

/** Never throws: what cannot be read becomes a part that could be any command. */
export function partsOf(line: unknown): Part[] {
  if (typeof line !== "string") return [unreadable(JSON.stringify(line), "it is not text")];
  if (line.length > MAX_LENGTH) return [unreadable(line, `it is over ${MAX_LENGTH} characters long`)];
  if (line.includes("\0")) return [unreadable(line, "it holds a NUL character")];
  const reader = new Reader(line);
  try {
    reader.script(line, { depth: 0, redirects: [] });
    return reader.parts;
  } catch {
    // Our limits, or the parser's stack.
    return [...reader.parts, unreadable(line, "it is nested too deeply or is too intricate")];
  }
}

function unreadable(text: string, doubt: string): Part {
  return { text, words: [ANY_WORDS], redirects: [], isInner: false, doubt };
}

class Reader {
  readonly parts: Part[] = [];
  readonly #line: string;
  #work = 0;

  constructor(line: string) {
    this.#line = line;
  }

  script(source: string, place: Place): void {
    this.#spend(source.length, place);
    this.#visit(parse(source), place);
  }

  #spend(work: number, { depth }: Place): void {
    this.#work += work;
    if (this.#work > MAX_WORK || depth > MAX_NESTING || this.parts.length > MAX_PARTS)
      throw new RangeError("Over a limit");
  }

  #visit(node: SyntaxNode, outer: Place): void {
    const place = { ...outer };
    if (node.type === "Script" || node.type === "CompoundList") {
      place.depth++;
      place.isEvaluated = false;
    }
    this.#spend(1 + place.redirects.length, place);
    const before = this.parts.length;

    if (node.type === "Script" && node.errors?.[0]) {
      this.#doubt(this.#line, `it does not parse (${node.errors[0].message})`, place);
    } else if (node.type === "Command") {
      this.#command(node, place);
      place.redirects = [];
    } else if (node.type === "Redirected") {
      place.redirects = [...place.redirects, ...redirectsOf(node.redirects)];
    } else if (node.type === "Pipeline" && node.prefixes.some(({ type }) => type === "Time")) {
      place.timed = node.commands[0];
    } else if (node.type === "TestCommand") {
      this.#add("[[ … ]]", ["[[", ANY_WORDS, "]]"], place);
    } else if (node.type === "ArithmeticCommand") {
      this.#add(`((${node.body}))`, ["((", ANY_WORDS, "))"], place);
    } else if ((node.type === "For" || node.type === "Select") && /^[A-Z_][A-Z\d_]+$/.test(node.name.value)) {
      // The loop may be setting PATH, or another variable that changes what its commands do.
      this.#add(`for ${node.name.value}`, [{ ...ANY_WORD, head: `${node.name.value}=` }], place);
    } else if (hidesCommand(node, place)) {
      this.#doubt(this.#line, "it holds a substitution that cannot be read", place);
    }

    place.isEvaluated ||= node.type.startsWith("Arithmetic") || node.type === "TestCommand" || node.type === "Slice";
    const index = "index" in node ? node.index : undefined;
    forEachChild(node, (child) => this.#visit(child, child === index ? { ...place, isEvaluated: true } : place));
    if (node.type === "Redirected" && this.parts.length === before) this.#add("", [], place);
  }

  #command(node: Command, place: Place): void {
    const written = [
      ...node.prefix.filter((item) => item.type === "Assignment"),
      ...(node.name ? [node.name] : []),
      ...node.args,
    ];
    const keyword = place.timed === node ? ["time"] : [];
    const text = [...keyword, ...written.map((word) => word.text)].join(" ");
    const here = { ...place, redirects: [...redirectsOf(node.redirects), ...place.redirects] };
    const part = this.#add(text, [...keyword, ...written.flatMap(wordsOf)], here);
    this.#unwrap(part.words, inputOf(node.redirects), { ...here, owner: place.owner ?? part });
  }

  #unwrap(words: Word[], input: Word, outer: Place): void {
    const place = { ...outer, depth: outer.depth + 1 };
    for (const inner of innerOf(words)) {
      if (inner !== "input" && "words" in inner) {
        const reading = { ...place, isGuess: place.isGuess || inner.isGuess };
        this.#add("", inner.words, reading);
        // A run of assignments is no deeper than one.
        this.#unwrap(inner.words, input, isAssignment(words[0] ?? "") ? outer : reading);
        continue;
      }
      const script = inner === "input" ? input : inner.script;
      if (typeof script === "string") this.script(script, place);
      else this.#doubt("", "the commands that it runs are not spelled out", place);
    }
  }

  #add(spelling: string, words: Word[], place: Place): Part {
    const { owner, redirects, isGuess } = place;
    this.#spend(words.length + redirects.length, place);
    const text = owner?.text ?? [spelling, ...redirects.map((redirect) => redirect.text)].join(" ").trim();
    const part: Part = { text, words, redirects, isInner: owner !== undefined, isGuess };
    if (typeof words.find((word) => !isAssignment(word)) === "object") {
      (owner ?? part).doubt ??= "an expansion decides what it runs";
    }
    this.parts.push(part);
    return part;
  }

  #doubt(text: string, doubt: string, { owner }: Place): void {
    if (owner) owner.doubt = doubt;
    this.parts.push({ ...unreadable(owner?.text ?? text, doubt), isInner: owner !== undefined });
  }
}

function hidesCommand(node: SyntaxNode, { isEvaluated = false }: Place): boolean {
  if ("script" in node) return node.script === undefined;
  // `${name@P}` expands a value as a prompt, substitutions included.
  if (node.type === "Transform") return node.operand.value === "P";
  if (node.type === "Unknown") return true;
  const isLeaf = !("parts" in node && node.parts);
  return isEvaluated && isLeaf && "value" in node && typeof node.value === "string" && /\$\(|`/.test(node.value);
}
