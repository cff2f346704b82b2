import { type Json, type JsonObject, toJson } from "./json.ts";
import type { Document, Image } from "./model.ts";

/** An output, with the text, images and files that the model is shown in place of its JSON. */
export class ToolResult<Output = unknown> {
  readonly output: Output;
  readonly text: string;
  readonly images: readonly Image[];
  readonly files: readonly Document[];
  /** The result as its source gave it, for a client that speaks the same protocol. No model is shown it. */
  native?: Json;

  constructor(output: Output, text: string, images: readonly Image[] = [], files: readonly Document[] = []) {
    this.files = files;
    this.images = images;
    this.output = output;
    this.text = text;
  }

  withNative(native: Json): this {
    this.native = native;
    return this;
  }
}

export type PauseOptions = {
  /** What `execute` gets back as `resumed.state`. */
  state: Json;
  /**
   * The work has begun elsewhere, so a write is in doubt until the call returns, or throws a `ToolError` of the kind
   * `input` or `logic`. Otherwise nothing has happened yet.
   */
  underway?: boolean;
  /** What follows the pause is harmless to repeat, as asking after a task is. */
  repeatable?: boolean;
} & ({ question: string; schema?: JsonObject } | { ms: number; reason: string; signal?: string });

/** Returned by `execute` to wait, with no process needed, for a person or a time, which a `signal` of that name cuts short. `execute` is then called again. */
export class ToolPause {
  readonly #options: PauseOptions;

  constructor(options: PauseOptions) {
    if ("question" in options ? typeof options.question !== "string" : !(options.ms >= 0 && options.ms < 1e14))
      throw new TypeError("A ToolPause needs a `question`, or `ms`.");
    this.#options = { ...options, state: toJson(options.state) };
  }

  get options(): PauseOptions {
    return this.#options;
  }
}
