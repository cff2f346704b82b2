import { posix } from "node:path";
import { FairleadError, messageOf, rejectUnknownOptions } from "../core/errors.ts";
import { spellDestinations } from "../core/gate/outward-guard.ts";
import { canonical, isRecord, type Json, toJson } from "../core/json.ts";
import { destinationMatcher } from "./destinations.ts";
import { every, not, some, type Truth } from "./truth.ts";

/** Every operator given must hold. */
export interface Comparison {
  equals?: Json;
  notEquals?: Json;
  in?: Json[];
  notIn?: Json[];
  gt?: number;
  gte?: number;
  lt?: number;
  lte?: number;
  /** A regular expression, found anywhere in the text. As a string it ignores case, unless written `/like this/`. */
  matches?: string | RegExp;
  exists?: boolean;
  /** Patterns for an address, a host or a repository, as for destinations. */
  like?: string[];
  notLike?: string[];
  /** Folders that a path is in, once its `.` and `..` are worked out. */
  within?: string[];
  notWithin?: string[];
}

/** Conditions by argument path, such as `amount` or `customer.email`. A bare value means `equals`. All must hold. */
export type Conditions = Record<string, Comparison | string | number | boolean | null>;

type Test = (value: Json | undefined) => Truth;

const OPERATORS = [
  "equals",
  "notEquals",
  "in",
  "notIn",
  "gt",
  "gte",
  "lt",
  "lte",
  "matches",
  "exists",
  "like",
  "notLike",
  "within",
  "notWithin",
] as const;

/**
 * Compiles conditions, or throws if they are malformed. A path may lead to several values, through arrays:
 * `needs` says whether one of them must pass, or all.
 */
export function compileConditions(conditions: Conditions, needs: "some" | "every"): (input: unknown) => Truth {
  if (!isRecord(conditions))
    throw new FairleadError("usage", '`when` must be conditions on arguments, as in { "amount": { "gt": 100 } }.');
  const tests = Object.entries(conditions).map(([path, condition]) => {
    if (Array.isArray(condition))
      throw new FairleadError("usage", `The condition on \`${path}\` is a list: use \`in\`, as in { "in": [1, 2] }.`);
    const comparison = isRecord(condition) ? condition : { equals: condition };
    return { steps: path.split("."), test: compile(path, comparison) };
  });
  return (input) => {
    const json = toJson(input);
    return every(
      tests.map(({ steps, test }) => {
        const truths = valuesAt(json, steps).map(test);
        return needs === "every" ? every(truths) : some(truths);
      }),
    );
  };
}

/** The condition in words, such as "amount > 100". */
export function describeConditions(conditions: Conditions): string {
  const signs: Record<string, string> = {
    equals: "=",
    notEquals: "≠",
    gt: ">",
    gte: "≥",
    lt: "<",
    lte: "≤",
    notIn: "not in",
    notLike: "not like",
    notWithin: "not within",
  };
  return Object.entries(conditions)
    .flatMap(([path, condition]) =>
      Object.entries(isRecord(condition) ? condition : { equals: condition }).map(
        ([operator, value]) =>
          `${path} ${signs[operator] ?? operator} ${value instanceof RegExp ? String(value) : JSON.stringify(value)}`,
      ),
    )
    .join(" and ");
}

function compile(path: string, comparison: Comparison): Test {
  const where = `The condition on \`${path}\``;
  rejectUnknownOptions(where, comparison, OPERATORS);
  const tests = OPERATORS.flatMap((operator) => {
    if (comparison[operator] === undefined) return [];
    try {
      return [operatorTest(operator, comparison[operator])];
    } catch (error) {
      throw new FairleadError("usage", `${where} has a bad \`${operator}\`: ${messageOf(error)}.`);
    }
  });
  if (tests.length === 0) throw new FairleadError("usage", `${where} needs an operator: ${OPERATORS.join(", ")}.`);
  return (value) => every(tests.map((test) => test(value)));
}

function operatorTest(operator: (typeof OPERATORS)[number], operand: unknown): Test {
  if (operator === "exists") {
    if (typeof operand !== "boolean") throw new TypeError("it must be true or false");
    return (value) => (value !== undefined && value !== null) === operand;
  }
  if (operator === "matches") {
    const pattern = toRegExp(operand);
    return (value) => matches(pattern, value);
  }
  if (operator === "like" || operator === "notLike" || operator === "within" || operator === "notWithin") {
    if (!Array.isArray(operand) || operand.some((item) => typeof item !== "string"))
      throw new TypeError("it must be a list of text");
    const truthsOf = operator.endsWith("ike") ? likeTest(operand) : withinTest(operand);
    const isNegated = operator.startsWith("not");
    return (value) => {
      const [first, ...others] = typeof value === "string" ? truthsOf(value) : [];
      const truth = others.every((other) => other === first) ? first : undefined;
      return value === undefined && !isNegated ? false : isNegated ? not(truth) : truth;
    };
  }
  if (operator === "equals" || operator === "notEquals")
    return operatorTest(operator === "equals" ? "in" : "notIn", [operand]);
  if (operator === "in" || operator === "notIn") {
    if (!Array.isArray(operand)) throw new TypeError("it must be a list");
    const members = new Set(operand.map(canonical));
    const spellings = new Set(operand.map(spelling));
    // 7 and "7" differ, but a tool may well take one for the other.
    const isMember: Test = (value) => {
      if (value === undefined) return operator === "in" ? false : undefined;
      return members.has(canonical(value)) || (spellings.has(spelling(value)) ? undefined : false);
    };
    return operator === "in" ? isMember : (value) => not(isMember(value));
  }
  if (typeof operand !== "number" || Number.isNaN(operand)) throw new TypeError("it must be a number");
  return (value) => {
    const number = typeof value === "string" && /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : value;
    if (typeof number !== "number") return undefined;
    return { gt: number > operand, gte: number >= operand, lt: number < operand, lte: number <= operand }[operator];
  };
}

/** One text may hold several addresses. */
function likeTest(patterns: string[]): (text: string) => Truth[] {
  const isAmong = destinationMatcher("it", patterns);
  return (text) => spellDestinations(text).map(isAmong);
}

/** By the text alone, which cannot tell where a link leads, or where a relative path starts. */
function withinTest(folders: string[]): (path: string) => Truth[] {
  const tidy = (path: string) => posix.join(path, ".").replace(/\/?$/, "/").replace(/^\.\//, "");
  const isIn = (path: string, folder: string): Truth => {
    if (/^(\.\.\/|~)|\0/.test(path) || /^(\/|\w:)/.test(path) !== /^(\/|\w:)/.test(folder)) return undefined;
    return path.startsWith(folder) || (path.toLowerCase().startsWith(folder.toLowerCase()) ? undefined : false);
  };
  const slashed = (path: string) => path.replaceAll("\\", "/");
  // A backslash is a separator on Windows, and a part of a name elsewhere.
  const readings = (path: string) => (path.includes("..") ? [slashed(path), path] : [slashed(path)]);
  return (path) =>
    readings(path).map((reading) => some(folders.map((folder) => isIn(tidy(reading), tidy(slashed(folder))))));
}

/** A structure holds text that the pattern may be about, so a match inside it leaves the question open. */
function matches(pattern: RegExp, value: Json | undefined): Truth {
  if (value === undefined || value === null) return false;
  if (typeof value !== "object") return pattern.test(String(value));
  return Object.values(value).some((item) => matches(pattern, item) !== false) ? undefined : false;
}

function spelling(value: unknown): string {
  return typeof value === "string" ? value : canonical(value);
}

function toRegExp(operand: unknown): RegExp {
  if (operand instanceof RegExp) return new RegExp(operand.source, operand.flags.replace(/[gy]/g, ""));
  if (typeof operand !== "string") throw new TypeError("it must be a regular expression");
  const literal = /^\/(.+)\/([imsu]*)$/s.exec(operand);
  return literal ? new RegExp(literal[1] ?? "", literal[2]) : new RegExp(operand.replace(/^\(\?i\)/, ""), "i");
}

/** Never empty: a path that leads nowhere gives one `undefined`. */
function valuesAt(value: Json | undefined, steps: string[]): (Json | undefined)[] {
  const [step, ...rest] = steps;
  if (Array.isArray(value)) {
    if (step !== undefined && /^\d+$/.test(step)) return valuesAt(value[Number(step)], rest);
    return value.length === 0 ? [undefined] : value.flatMap((item) => valuesAt(item, steps));
  }
  if (step === undefined) return [value];
  return typeof value === "object" && value !== null && Object.hasOwn(value, step)
    ? valuesAt(value[step], rest)
    : [undefined];
}
