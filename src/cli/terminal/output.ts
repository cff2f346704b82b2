import { stripVTControlCharacters } from "node:util";
import { showJson } from "../../display/escape.ts";

/** Text that is already escaped, or a function that fits such text to a width. `false` and `undefined` are skipped. */
export type Line = string | ((columns: number) => string) | false | undefined;

/** One of the two standard streams. Once its reader has gone, as after `| head`, what is written to it is dropped. */
class Channel {
  readonly #stream: NodeJS.WriteStream;
  #isOpen = true;
  #isUsed = false;

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
  }

  /** Whether it is a terminal that can move its cursor. */
  get isTerminal(): boolean {
    return this.#stream.isTTY && process.env.TERM !== "dumb";
  }

  /** Nothing is wrapped or clipped for a pipe or a file. */
  get columns(): number {
    return this.#stream.isTTY ? Math.max(20, this.#stream.columns || 80) : Infinity;
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  get isUsed(): boolean {
    return this.#isUsed;
  }

  write(text: string): void {
    if (!this.#isUsed) this.#stream.on("error", () => (this.#isOpen = false));
    this.#isUsed = true;
    if (this.#isOpen) this.#stream.write(text);
  }

  /** The lines as this stream should have them, each with its line break. */
  format(lines: readonly Line[]): string {
    const text = lines
      .filter((line) => line !== false && line !== undefined)
      .map((line) => `${typeof line === "string" ? line : line(this.columns)}\n`)
      .join("");
    return this.isTerminal && !process.env.NO_COLOR ? text : stripVTControlCharacters(text);
  }

  print(lines: readonly Line[]): void {
    this.write(this.format(lines));
  }

  /** Resolves when the system has taken all that was written. */
  async flush(): Promise<void> {
    if (this.#isUsed && this.#isOpen) await new Promise((resolve) => this.#stream.write("", resolve));
  }
}

/** For results. */
export const stdout = new Channel(process.stdout);
/** For progress, advice and errors. */
export const stderr = new Channel(process.stderr);

export function printJson(value: unknown): void {
  stdout.write(`${showJson(value, 2)}\n`);
}

/** Prints a command's result: the value for programs, or else the lines for people. */
export function printResult({ json }: { json?: boolean }, value: unknown, lines: () => Line[]): void {
  if (json) printJson(value);
  else stdout.print(lines());
}

/** Whether there is a person to ask. `--json` says that the caller is a program. */
export function canPrompt({ json }: { json?: boolean }): boolean {
  return !json && process.stdin.isTTY && stderr.isTerminal;
}
