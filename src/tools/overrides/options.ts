import { FairleadError, messageOf, rejectUnknownOptions } from "../../core/errors.ts";
import { isJsonObject, isRecord, type JsonObject, toJson } from "../../core/json.ts";
import { checkRetry, type RetryOptions } from "../../core/retry.ts";
import { Throttle, type ThrottleOptions } from "../../core/throttle.ts";
import { type Effect, type Exposure, EXPOSURES } from "../../core/tool.ts";
import { type Declared, DECLARED_KEYS } from "../provenance/declared.ts";
import { checkDestination } from "../provenance/destination.ts";
import { checkTemplate, hasReference, type Root } from "../templates.ts";
import { checkResultConditions, type ResultConditions } from "./result-conditions.ts";

/** A call to another tool. Its input may refer to `{{input.x}}`, `{{output.y}}` and `{{idempotencyKey}}`. */
export interface CallTemplate {
  tool: string;
  input?: JsonObject | string;
}

/** What a tool's author would have declared, said as plain data by someone else. */
export interface ToolOverride extends ThrottleOptions, Declared {
  effect?: Effect;
  exposure?: Exposure;
  examples?: readonly JsonObject[];
  idempotent?: boolean;
  concurrent?: boolean;
  polling?: boolean;
  timeoutMs?: number;
  retry?: RetryOptions;
  fallback?: string | readonly string[];
  usd?: number;
  /** Leaves the tool out altogether. */
  hidden?: boolean;
  /** This argument is filled with the call's idempotency key and hidden from the model. The tool becomes idempotent. */
  idempotencyArgument?: string;
  /** The paths of the arguments that say what a write acts on. */
  target?: string | readonly string[];
  /** Where a call sends its input: the paths of arguments, or templates such as "{{input.owner}}/{{input.repo}}". */
  destination?: string | readonly string[];
  /** A look-up of the state of what the call acts on. If that changes while the call awaits approval, it asks again. */
  fingerprint?: Glance;
  /** A look-up whose result the approver is shown. */
  preview?: Glance;
  /** A result that is really a failure. Of a list, any one will do. */
  failWhen?: FailureTest | readonly FailureTest[];
  checks?: readonly { action: "block" | "warn"; when: ResultConditions; message?: string }[];
  /** `output` is the path, in the look-up's result, of what the lost call would have returned. */
  reconcile?: CallTemplate & { happenedWhen?: ResultConditions; notHappenedWhen?: ResultConditions; output?: string };
  verify?: CallTemplate & { passWhen: ResultConditions };
  undo?: CallTemplate;
}

/** `output` is the path of the part of the look-up's result that counts: the whole of it by default. */
type Glance = CallTemplate & { output?: string };

type FailureTest = "empty" | ResultConditions;

/** By tool name, in which `*` stands for any run of characters. Later patterns win, field by field. */
export type ToolOverrides = Readonly<Record<string, ToolOverride>>;

type OverridePath = (string | number)[];
/** Runs the check of the value at a path, and says where it was if it throws. */
type At = (path: OverridePath, check: () => void) => void;

const FLAGS = ["idempotent", "concurrent", "polling", "hidden", ...DECLARED_KEYS] as const;
const CALLS = {
  reconcile: { roots: ["input", "idempotencyKey"], keys: ["happenedWhen", "notHappenedWhen", "output"] },
  verify: { roots: ["input", "output", "idempotencyKey"], keys: ["passWhen"] },
  undo: { roots: ["input", "output", "idempotencyKey"], keys: [] },
  fingerprint: { roots: ["input"], keys: ["output"] },
  preview: { roots: ["input"], keys: ["output"] },
} as const;
export const THROTTLE_KEYS = ["concurrency", "rateLimit", "breaker"] as const;
export const LOOK_UP_KEYS = ["reconcile", "verify", "fingerprint", "preview"] as const;
export const CALL_KEYS = [...LOOK_UP_KEYS, "undo"] as const;
const NAMING_KEYS = ["fallback", "idempotencyArgument", "target", "destination"];
const OTHER_KEYS = ["effect", "exposure", "examples", "timeoutMs", "retry", "usd", "failWhen", "checks"];

/** Throws a usage error at the first malformed field. */
export function checkOverrides(overrides: ToolOverrides, at: At = nameThePath): void {
  need(isRecord(overrides), "Overrides must be an object, by tool name.");
  for (const [pattern, override] of Object.entries(overrides)) {
    const within: At = (path, check) => at([pattern, ...path], check);
    const keys = [...FLAGS, ...NAMING_KEYS, ...THROTTLE_KEYS, ...CALL_KEYS, ...OTHER_KEYS];
    within([], () => rejectUnknownOptions("An override", override, keys));
    checkSettings(override, within);
    checkResultTests(override, within);
    checkCalls(pattern, override, within);
  }
}

function checkSettings(override: ToolOverride, at: At): void {
  const field = <Key extends keyof ToolOverride>(
    key: Key,
    check: (value: NonNullable<ToolOverride[Key]>) => unknown,
  ) => {
    const value = override[key];
    if (value !== undefined) at([key], () => check(value));
  };
  for (const key of FLAGS) field(key, (value) => need(typeof value === "boolean", "It must be true or false."));
  field("idempotencyArgument", (value) => need(isName(value), "It must be a name."));
  field("fallback", (value) => need([value].flat().every(isName), "It must be a name, or a list of names."));
  field("destination", (value) => {
    need([value].flat().length > 0, "It must name at least one argument.");
    for (const each of [value].flat()) checkDestination(each);
  });
  for (const key of THROTTLE_KEYS) field(key, (value) => new Throttle({ [key]: value }));
  field("effect", (value) => need(["read", "local", "write"].includes(value), "It must be read, local or write."));
  field("exposure", (value) => need(EXPOSURES.includes(value), "It must be direct, deferred or code."));
  field("examples", (value) => need(Array.isArray(value) && value.every(isRecord), "It must be a list of inputs."));
  field("timeoutMs", (value) => need(Number.isFinite(value) && value > 0, "It must be a number above 0."));
  field("usd", (value) => need(Number.isFinite(value) && value >= 0, "It must be a number, 0 or more."));
  field("retry", checkRetry);
  field("target", (value) => {
    const paths = [value].flat();
    need(paths.length > 0 && paths.every(isPath), 'It must be the path of an argument, as in "orderId", or a list.');
  });
}

function checkResultTests({ failWhen = [], checks = [] }: ToolOverride, at: At): void {
  const roots: Root[] = ["input", "output"];
  for (const test of [failWhen].flat()) {
    if (test !== "empty") at(["failWhen"], () => checkResultConditions(test, roots));
  }
  at(["checks"], () => need(Array.isArray(checks), "It must be a list."));
  for (const [index, check] of checks.entries()) {
    at(["checks", index], () => {
      rejectUnknownOptions("A check", check, ["action", "when", "message"]);
      need(check.action === "block" || check.action === "warn", "Its `action` must be block or warn.");
    });
    at(["checks", index, "when"], () => checkResultConditions(check.when, roots));
  }
}

function checkCalls(pattern: string, override: ToolOverride, at: At): void {
  for (const key of CALL_KEYS) {
    const call = override[key];
    if (call === undefined) continue;
    at([key], () => rejectUnknownOptions(`\`${key}\``, call, ["tool", "input", ...CALLS[key].keys]));
    at([key, "tool"], () => {
      need(isName(call.tool) && !call.tool.includes("*"), "It must be the full name of one tool.");
      need(key === "undo" || call.tool !== pattern, "A tool cannot be its own look-up: name one that changes nothing.");
    });
    at([key, "input"], () => {
      const input = toJson(call.input ?? {});
      checkTemplate(input, CALLS[key].roots);
      need(isJsonObject(input) || hasReference(input), 'It must be an object, as in { "id": "{{input.orderId}}" }.');
    });
  }
  for (const key of ["reconcile", "fingerprint", "preview"] as const) {
    at([key, "output"], () =>
      need(isPath(override[key]?.output ?? "$"), 'It must be a path in the look-up\'s result, as in "refund", or "$".'),
    );
  }
  const { reconcile, verify } = override;
  if (verify) at(["verify", "passWhen"], () => checkResultConditions(verify.passWhen, CALLS.verify.roots));
  if (!reconcile) return;
  const tests = (["happenedWhen", "notHappenedWhen"] as const).filter((key) => reconcile[key] !== undefined);
  at(["reconcile"], () => need(tests.length > 0, "It needs `happenedWhen`, `notHappenedWhen` or both."));
  for (const key of tests) {
    at(["reconcile", key], () => checkResultConditions(reconcile[key] ?? {}, CALLS.reconcile.roots));
  }
}

function nameThePath([pattern, ...path]: OverridePath, check: () => void): void {
  try {
    check();
  } catch (error) {
    const field = path.length > 0 ? `, in \`${path.join(".")}\`` : "";
    throw new FairleadError("usage", `The override of \`${pattern}\`${field}: ${messageOf(error)}`);
  }
}

function need(holds: boolean, message: string): void {
  if (!holds) throw new FairleadError("usage", message);
}

function isName(value: unknown): boolean {
  return typeof value === "string" && value.trim() !== "";
}

function isPath(value: unknown): boolean {
  return typeof value === "string" && /^[^.{}]+(\.[^.{}]+)*$/.test(value);
}
