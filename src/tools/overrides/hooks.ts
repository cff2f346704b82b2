import { ToolError } from "../../core/errors.ts";
import { asText, canonical, type Json, readAsJson, toJson } from "../../core/json.ts";
import { shorten } from "../../core/text.ts";
import type { CallFacts, Effect, HookCall, LeafTool, LookUp, Reconciliation } from "../../core/tool.ts";
import { destinationsIn } from "../provenance/destination.ts";
import { type Facts, fillTemplate, valueAt } from "../templates.ts";
import type { CallTemplate, ToolOverride } from "./options.ts";
import { type ResultConditions, testResult, WHOLE } from "./result-conditions.ts";

type Given<Key extends keyof ToolOverride> = NonNullable<ToolOverride[Key]>;

const MAX_SHOWN_LENGTH = 1000;

/** The hooks that an override describes. A tool's own result checks stay in force beside them. */
export function hooksOf(tool: LeafTool, override: ToolOverride): Partial<LeafTool> {
  const { target, failWhen, checks, reconcile, verify, undo, destination, fingerprint, preview } = override;
  const effect = override.effect ?? tool.effect;
  return {
    ...(target && { target: (input) => targetOf([target].flat(), toJson(input)) }),
    ...(failWhen && {
      failure: (output, input) => tool.failure?.(output, input) ?? failureIn(failWhen, effect, output, input),
    }),
    ...(checks && { checks: [...(tool.checks ?? []), ...checks.map(toCheck)] }),
    ...(reconcile && { reconcile: toReconcile(reconcile) }),
    ...(verify && { verify: toVerify(verify) }),
    ...(undo && { undo: toCall(undo) }),
    ...(destination && {
      outward: override.outward ?? true,
      destination: (input) => destinationsIn([destination].flat(), toJson(input)),
    }),
    ...(fingerprint && { fingerprint: { ...toCall(fingerprint), read: (result) => partOf(result, fingerprint) } }),
    ...(preview && { preview: { ...toCall(preview), read: (result) => spell(partOf(result, preview)) } }),
  };
}

/** Throws if an argument is missing, so that the call is taken to act on anything. 7 and "7" are one target. */
function targetOf(paths: string[], input: Json): string {
  const values = paths.map((path) => {
    const value = valueAt(input, path.split(".")) ?? undefined;
    if (value === undefined) throw new Error(`\`${path}\` is missing`);
    return typeof value === "string" ? value : canonical(value);
  });
  return values.join(" ");
}

function failureIn(tests: Given<"failWhen">, effect: Effect, output: unknown, input: unknown): ToolError | undefined {
  const result = toJson(output);
  const all = [tests].flat();
  if (all.some((test) => test !== "empty" && testResult(test, "some", result, factsOf({ input, output })))) {
    return new ToolError(`The tool reported a failure: ${show(result)}`);
  }
  if (!all.includes("empty") || !isEmpty(readAsJson(result))) return undefined;
  // Saying nothing is not saying that nothing changed.
  return new ToolError("The tool returned nothing.", { uncertain: effect !== "read" });
}

function isEmpty(value: Json): boolean {
  if (typeof value === "string") return value.trim() === "" || value.trim() === "null";
  return value === null || (typeof value === "object" && Object.keys(value).length === 0);
}

/** As with a deny rule, a condition that has no answer counts against the result. */
function toCheck({ action, when, message }: Given<"checks">[number]): NonNullable<LeafTool["checks"]>[number] {
  return {
    action,
    test(output, input) {
      const truth = testResult(when, "some", toJson(output), factsOf({ input, output }));
      if (truth === false) return true;
      return truth ? (message ?? `it meets ${describe(when)}`) : `${describe(when)} cannot be ruled out`;
    },
  };
}

function toCall({ tool, input = {} }: CallTemplate): HookCall<unknown, unknown> {
  return { tool, input: (call) => fillTemplate(input, factsOf(call)) };
}

function partOf(result: Json, { output = WHOLE }: Given<"preview">): Json {
  const part = output === WHOLE ? result : valueAt(readAsJson(result), output.split("."));
  if (part === undefined) throw new Error(`the look-up's result has no \`${output}\``);
  return part;
}

function spell(value: Json): string {
  return typeof value === "string" ? value : JSON.stringify(value, null, 2);
}

/** In a list, one match shows that it happened, but every item must agree that it did not. */
function toReconcile(reconcile: Given<"reconcile">): LookUp<unknown, unknown, Reconciliation> {
  const { happenedWhen, notHappenedWhen, output } = reconcile;
  return {
    ...toCall(reconcile),
    read(result, call) {
      const happened = happenedWhen ? testResult(happenedWhen, "some", result, factsOf(call)) : false;
      const notHappened = notHappenedWhen ? testResult(notHappenedWhen, "every", result, factsOf(call)) : false;
      if (happened === true && notHappened !== true) {
        const steps = output === WHOLE ? [] : output?.split(".");
        return { status: "happened", output: steps && valueAt(readAsJson(result), steps) };
      }
      return { status: notHappened === true && happened !== true ? "not-happened" : "unknown" };
    },
  };
}

function toVerify(verify: Given<"verify">): LookUp<unknown, unknown, boolean | string> {
  return {
    ...toCall(verify),
    read: (result, call) =>
      testResult(verify.passWhen, "some", result, factsOf(call)) === true ||
      `\`${verify.tool}\` gave ${show(result)}, which does not meet ${describe(verify.passWhen)}`,
  };
}

function factsOf({ input, output, idempotencyKey }: Partial<CallFacts<unknown, unknown>>): Facts {
  return { input: toJson(input), idempotencyKey, ...(output !== undefined && { output: readAsJson(toJson(output)) }) };
}

function describe(conditions: ResultConditions): string {
  return `the condition ${JSON.stringify(conditions, (_, value: unknown) => (value instanceof RegExp ? String(value) : value))}`;
}

function show(result: Json): string {
  return shorten(asText(result), MAX_SHOWN_LENGTH);
}
