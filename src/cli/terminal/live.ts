import { type Line, stderr, stdout } from "./output.ts";
import { cyan } from "./style.ts";

const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 80;
/** Erasing to the end of the screen would make tmux, from the top row, save each frame as history. */
const ERASE_LINE = "\u001b[2K";
const UP = "\u001b[A";

/**
 * Rows at the foot of the terminal that are drawn again and again, under output that stays.
 * With no terminal it draws nothing, and only passes that output on.
 */
export class LiveRegion {
  readonly #rows: (spinner: string) => Line[];
  readonly #timer: NodeJS.Timeout | undefined;
  #height = 0;
  #isMidLine = false;

  /** Each of the `rows` must fit in one row of the terminal. */
  constructor(rows: (spinner: string) => Line[]) {
    this.#rows = rows;
    if (stderr.isTerminal) this.#timer = setInterval(() => this.#draw(), FRAME_MS).unref();
  }

  print(lines: readonly Line[]): void {
    const text = stderr.format(lines);
    if (text === "") return;
    this.endLine();
    stderr.write(this.#erase() + text);
  }

  /** Streams safe text to standard output. The rows stay hidden until its line has ended. */
  stream(text: string): void {
    if (text === "") return;
    stderr.write(this.#erase());
    stdout.write(text);
    this.#isMidLine = !text.endsWith("\n");
  }

  endLine(): void {
    if (this.#isMidLine) this.stream("\n");
  }

  close(): void {
    clearInterval(this.#timer);
    this.endLine();
    stderr.write(this.#erase());
  }

  #draw(): void {
    if (this.#isMidLine) return;
    const spinner = cyan(FRAMES.charAt(Math.floor(Date.now() / FRAME_MS) % FRAMES.length));
    const rows = this.#rows(spinner).slice(-Math.max(1, (process.stderr.rows || 24) - 2));
    stderr.write(this.#erase() + stderr.format(rows));
    this.#height = rows.length;
  }

  /** The cursor rests on the line below the rows, where an echoed `^C` cannot make one of them wrap. */
  #erase(): string {
    const height = this.#height;
    this.#height = 0;
    return height === 0 ? "" : `\r${ERASE_LINE}${(UP + ERASE_LINE).repeat(height)}`;
  }
}

/** Shows that something slow is under way. `label` must be short and safe. */
export function withSpinner<T>(label: string, work: Promise<T>): Promise<T> {
  const live = new LiveRegion((spinner) => [`${spinner} ${label}`]);
  return work.finally(() => live.close());
}
