import { transform } from "sucrase";
import { messageOf } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";
import { shorten } from "../../core/text.ts";

/** The name of a script in stack traces. */
export const SCRIPT_FILE = "script.ts";

const FRAME = /\bscript\.ts:(\d+)/g;
const MAX_CALLERS = 4;

/** A script as the model wrote it. Nothing done to it here moves a line. */
export class Source {
  readonly #lines: string[];

  constructor(code: string) {
    const lines = code.replace(/^\uFEFF/, "").split(/\r\n?|\n/);
    const isText = (line: string) => line.trim() !== "";
    const [first, last] = [lines.findIndex(isText), lines.findLastIndex(isText)];
    const fence = /^(`{3,}|~{3,})[\w -]*$/.exec(lines[first]?.trim() ?? "")?.[1];
    if (fence) {
      lines[first] = "";
      lines[last] = lines[last]?.trimEnd().replace(new RegExp(`${fence}$`), "") ?? "";
    }
    this.#lines = lines.slice(0, lines.findLastIndex(isText) + 1);
  }

  /** A JavaScript expression for the script as an async function, or what is wrong with its syntax. */
  compile(): { javascript: string } | { problem: string } {
    try {
      const { code } = transform(this.#lines.join("\n"), { transforms: ["typescript"], disableESTransforms: true });
      return { javascript: `(async () => {${code}\n})` };
    } catch (error) {
      const line = isRecord(error) && isRecord(error.loc) ? Number(error.loc.line) : undefined;
      const message = messageOf(error).replace(/ \(\d+:\d+\)$/, "");
      return { problem: this.#withLines(`SyntaxError: ${message}`, line ? [line] : []) };
    }
  }

  /** The message, followed by the lines of the script that the stack names. */
  locate(message: string, stack = ""): string {
    return this.#withLines(message, [...new Set(Array.from(stack.matchAll(FRAME), ([, line]) => Number(line)))]);
  }

  #withLines(message: string, numbers: number[]): string {
    const places = numbers.slice(0, 1 + MAX_CALLERS).map((number, index) => {
      // An error at the end of the input is reported in the wrapper's last line.
      const line = Math.min(number, this.#lines.length);
      return `\n  ${index === 0 ? "at" : "from"} line ${line}: ${shorten(this.#lines[line - 1]?.trim() ?? "", 200)}`;
    });
    const text = message + places.join("");
    return text + hintFor(text);
  }
}

function hintFor(problem: string): string {
  if (/^SyntaxError.*\n.*: (import|export)\b|could not load module|\brequire is not defined/.test(problem)) {
    return "\nA script is the body of a function, and has no modules. Act through `tools`, and `return` the result.";
  }
  if (/\b(fetch|process|Buffer|Deno|Bun|XMLHttpRequest|Intl|crypto) is not defined/.test(problem)) {
    return "\nA script has no Node or browser APIs and no Intl. Reach the outside through `tools`.";
  }
  if (/^TypeError: not a function\n.*\btools\.\w+\.\w+\(/.test(problem)) {
    return "\nA tool has one flat name, as in `tools.server__tool(input)`.";
  }
  return "";
}
