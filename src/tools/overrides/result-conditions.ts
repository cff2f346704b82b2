import { FairleadError } from "../../core/errors.ts";
import { isRecord, type Json, readAsJson, toJson } from "../../core/json.ts";
import { escapeRegExp } from "../../core/text.ts";
import { type Comparison, compileConditions, type Conditions } from "../../policies/conditions.ts";
import type { Truth } from "../../policies/truth.ts";
import { checkTemplate, type Facts, fillTemplate, hasReference, type Root } from "../templates.ts";

/** The path of the whole result. */
export const WHOLE = "$";

/** Conditions by path in a result. Any operand may be a template, such as "{{input.amount}}". */
export type ResultConditions = Record<
  string,
  { [Operator in keyof Comparison]: Comparison[Operator] | string } | string | number | boolean | null
>;

/** Stand-ins of the right type, so that conditions can be checked before their references have values. */
const SAMPLES: Record<string, Json> = { in: [], notIn: [], gt: 0, gte: 0, lt: 0, lte: 0, exists: true };

/** Throws a usage error if the conditions, or the references in them, are malformed. */
export function checkResultConditions(conditions: ResultConditions, roots: readonly Root[]): void {
  if (!isRecord(conditions) || Object.keys(conditions).length === 0) {
    throw new FairleadError("usage", 'There must be at least one condition, as in { "status": "refunded" }.');
  }
  const sampled = mapOperands(conditions, (operand, operator) => {
    checkTemplate(operand, roots);
    if (operator === "exists" && typeof operand !== "boolean") {
      throw new FairleadError("usage", "`exists` must be true or false.");
    }
    if (!hasReference(operand) || typeof operand !== "string") return operand;
    return SAMPLES[operator] ?? operand.replace(/\{\{[^{}]*\}\}/g, "x");
  });
  compileConditions(sampled, "some");
}

/** Throws if a reference has no value. A result with no fields, such as a sentence, answers no question about a field. */
export function testResult(conditions: ResultConditions, needs: "some" | "every", result: Json, facts: Facts): Truth {
  const value = readScalar(readAsJson(result));
  if (typeof value !== "object" && Object.keys(conditions).some((path) => path !== WHOLE)) return undefined;
  const filled = mapOperands(conditions, (operand, operator) =>
    fillTemplate(operand, facts, operator === "matches" ? escapeRegExp : undefined),
  );
  const rooted = Object.entries(filled).map(([path, test]) => [path === WHOLE ? "result" : `result.${path}`, test]);
  return compileConditions(Object.fromEntries(rooted), needs)({ result: value });
}

/** A server that answers in text says no, none or a count as `false`, `null` or `0`. */
function readScalar(result: Json): Json {
  const isScalar = typeof result === "string" && /^(true|false|null|0|-?[1-9]\d{0,14})$/.test(result.trim());
  return isScalar ? toJson(JSON.parse(result.trim())) : result;
}

/** A bare value is spelt out as `equals` first, so that a value filled in can never be taken for operators. */
function mapOperands(conditions: ResultConditions, map: (operand: Json, operator: string) => Json): Conditions {
  return Object.fromEntries(
    Object.entries(conditions).map(([path, condition]) => {
      const operands = Object.entries(isRecord(condition) ? condition : { equals: condition })
        .filter(([, operand]) => operand !== undefined)
        .map(([operator, operand]) => [operator, operand instanceof RegExp ? operand : map(toJson(operand), operator)]);
      return [path, Object.fromEntries(operands)];
    }),
  );
}
