import { FairleadError, messageOf } from "../core/errors.ts";
import { shorten } from "../core/text.ts";

export type Path = readonly (string | number)[];

/** Where a key, or an item of a list, starts in the text. `spelling` is a number or a flag as it was written. */
export interface Place {
  offset: number;
  spelling?: string;
}

/** A config as it was written, which can say where each part of it is. */
export class Source {
  readonly file: string;
  readonly text: string;
  readonly #places = new Map<string, Place>();

  constructor(file: string, text: string) {
    this.file = file;
    this.text = text;
  }

  mark(path: Path, place: Place): void {
    this.#places.set(JSON.stringify(path.map(String)), place);
  }

  placeOf(path: Path): Place | undefined {
    return this.#places.get(JSON.stringify(path.map(String)));
  }

  /** `file:line:column`. */
  position(offset: number): string {
    const lines = this.text.slice(0, offset).split("\n");
    return `${this.file}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
  }

  /** The message, after the position and the path of its key. A key that is absent is placed at its parent. */
  describe(path: Path, message: string): string {
    const key = path.length > 0 ? `\`${formatPath(path)}\`: ` : "";
    return `${this.position(this.offsetOf(path))}: ${key}${message}`;
  }

  mistake(path: Path, message: string): FairleadError {
    return new FairleadError("usage", this.describe(path, message));
  }

  /** Gives what `work` gives. Whatever it throws becomes a mistake at `path`. */
  check<T>(path: Path, work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw this.mistake(path, messageOf(error));
    }
  }

  mistakeAt(offset: number, message: string): FairleadError {
    return new FairleadError("usage", `${this.position(offset)}: ${message}`);
  }

  offsetOf(path: Path): number {
    return this.placeOf(path)?.offset ?? (path.length > 0 ? this.offsetOf(path.slice(0, -1)) : 0);
  }
}

export function formatPath(path: Path): string {
  return path
    .map((step) => (typeof step === "number" ? `[${step}]` : `.${shorten(step, 80)}`))
    .join("")
    .replace(/^\./, "");
}

export function isUnder(path: Path, parent: Path): boolean {
  return parent.every((step, index) => path[index] === step);
}

export function partAt(value: unknown, path: Path): unknown {
  return path.reduce<unknown>(
    (current, step) => (typeof current === "object" && current !== null ? Reflect.get(current, step) : undefined),
    value,
  );
}
