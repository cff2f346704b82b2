import { isRecord } from "./json.ts";
import { suggest } from "./text.ts";

export type FairleadErrorCode =
  /** An argument, option or config is wrong. */
  | "usage"
  /** No run, wait or call has that id. */
  | "not_found"
  /** The run is not in a state that allows this, as when a wait is already decided. */
  | "conflict"
  /** The journal could not be read or written. */
  | "store";

/** What the library throws. A run that goes badly does not throw: it rests as `stopped` or `failed`. */
export class FairleadError extends Error {
  override readonly name: string = "FairleadError";
  readonly code: FairleadErrorCode;

  constructor(code: FairleadErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** The kind of a failure picks the next step. */
export type ErrorKind =
  /** Back off and try again, where a repeat is safe. */
  | "transient"
  /** The arguments were wrong: tell the model, a bounded number of times. */
  | "input"
  /** The request made no sense in the present state: tell the model, a bounded number of times. */
  | "logic"
  /** Not allowed: report, with no retry. */
  | "permission"
  /** The result broke its schema or a check: report, with no retry. */
  | "contract"
  /** Fail the run. */
  | "fatal";

export interface ToolErrorOptions extends ErrorOptions {
  /** `logic` by default. */
  kind?: ErrorKind;
  /** The least time to wait before a `transient` failure is tried again. */
  retryAfterMs?: number;
  /** Set this when the action may have taken effect in spite of the error. */
  uncertain?: boolean;
}

/** A definite refusal: the tool reports that nothing changed. Any other error from a write leaves its outcome unknown. */
export class ToolError extends Error {
  override readonly name: string = "ToolError";
  readonly kind: ErrorKind;
  readonly retryAfterMs: number | undefined;
  readonly uncertain: boolean;

  constructor(message: string, options: ToolErrorOptions = {}) {
    super(message, options);
    this.kind = options.kind ?? "logic";
    this.retryAfterMs = options.retryAfterMs;
    this.uncertain = options.uncertain ?? false;
  }
}

/** An error and its causes, outermost first. */
export function causes(error: unknown): unknown[] {
  const chain = [error];
  for (let last = error; isRecord(last) && last.cause !== undefined && chain.length < 5; last = last.cause) {
    chain.push(last.cause);
  }
  return chain;
}

/** Readable text for anything thrown, with the causes that add something. Never a stack. */
export function messageOf(error: unknown): string {
  return causes(error)
    .map(ownMessage)
    .reduce((text, cause) => (text.includes(cause) ? text : `${text.replace(/\.$/, "")}: ${cause}`));
}

function ownMessage(error: unknown): string {
  if (!isRecord(error)) return String(error);
  const text = [error.message, error.code, error.name].find((part) => typeof part === "string" && part !== "");
  if (typeof text === "string") return text;
  try {
    return JSON.stringify(error);
  } catch {
    return "an error with no message";
  }
}

/** What other libraries call an option, where no likeness of spelling would lead to it. */
const OTHER_NAMES = new Map([
  ["parameters", "inputSchema"],
  ["schema", "inputSchema"],
  ["requireApproval", "needsApproval"],
  ["system", "instructions"],
  ["systemPrompt", "instructions"],
  ["maxSteps", "limits"],
  ["maxTurns", "limits"],
  ["stopWhen", "limits"],
]);

/** A misspelt option must not be ignored: it may be the one that sets a limit. */
export function rejectUnknownOptions(where: string, options: unknown, known: readonly string[]): void {
  if (!isRecord(options)) throw new FairleadError("usage", `${where} must be an object.`);
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown !== undefined) {
    const ours = OTHER_NAMES.get(unknown);
    const hint = ours !== undefined && known.includes(ours) ? ` Use \`${ours}\`.` : suggest(unknown, known);
    throw new FairleadError("usage", `${where} has no option \`${unknown}\`.${hint}`);
  }
}

/** The `code` of an error from the system or a library, such as `ENOENT`. */
export function codeOf(error: unknown): unknown {
  return isRecord(error) ? error.code : undefined;
}
