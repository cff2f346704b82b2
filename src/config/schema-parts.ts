import { z } from "zod";
import { MAX_TIMER_MS } from "../core/clock.ts";

export const name = z.string().regex(/\S/, "It cannot be empty.");
export const amount = z.number().min(0);
export const count = z.int().min(1);
export const milliseconds = z.number().positive().max(MAX_TIMER_MS);
export const patterns = z.array(name).meta({ examples: [["github__get_*"]] });

/** A value that only a TypeScript config can hold. It is left out of the JSON Schema. */
export function codeOnly<T>(test: (value: unknown) => boolean): z.ZodType<T> {
  return z.custom<T>(test, { params: { codeOnly: true } }).meta({ not: {} });
}

const budget = {
  usd: amount.describe("Dollars, for models and priced tools."),
  tokens: amount.describe("Input, cached and output tokens together."),
  steps: amount.describe("Model replies."),
  calls: amount.describe("Tool calls that start."),
  seconds: amount.describe("Active time. Time spent waiting does not count."),
};

export const perDay = z
  .strictObject(budget)
  .partial()
  .meta({ id: "perDay", description: "A budget for all runs on one UTC day.", examples: [{ usd: 20 }] });

export const limits = z
  .strictObject({
    ...budget,
    corrections: amount.describe("Turns in a row that may go on correcting failed calls. 5 by default."),
    repeats: amount.describe("Turns in a row that may only repeat earlier calls. 10 by default."),
    denials: amount.describe("So many denials by policy or refused connections stop the run. 20 by default."),
    perDay,
  })
  .partial()
  .meta({ id: "limits", description: "Hard limits on one run and its children.", examples: [{ steps: 50, usd: 1 }] });

export const retry = z
  .strictObject({
    attempts: amount.describe("Attempts in all, the first included. 4 by default."),
    initialDelayMs: amount.describe("The longest first delay; each later one doubles. 500 by default."),
    maxDelayMs: amount.describe("The ceiling on a delay. 30,000 by default."),
  })
  .partial()
  .meta({ id: "retry", description: "How transient failures are tried again.", examples: [{ attempts: 2 }] });

export const json = z.json().meta({ id: "json" });

/** Conditions by path. `operand` widens the operands that have a type of their own. */
export function conditionsOf<Also extends z.ZodType>(also: Also) {
  const operand = <T extends z.ZodType>(type: T) => z.union([type, also]);
  const comparison = z
    .strictObject({
      equals: json,
      notEquals: json,
      in: operand(z.array(json)),
      notIn: operand(z.array(json)),
      gt: operand(z.number()),
      gte: operand(z.number()),
      lt: operand(z.number()),
      lte: operand(z.number()),
      matches: z
        .union([z.string(), codeOnly<RegExp>((value) => value instanceof RegExp)])
        .describe("A regular expression. It ignores case, unless written /like this/."),
      exists: z.boolean(),
      like: z.array(z.string()).describe("Patterns for an address, a host or a repository."),
      notLike: z.array(z.string()),
      within: z.array(z.string()).describe("Folders that a path is in."),
      notWithin: z.array(z.string()),
    })
    .partial();
  const condition = z.union([comparison, z.string(), z.number(), z.boolean(), z.null()]);
  return z.record(z.string(), condition.meta({ examples: [{ in: ["EUR", "USD"] }] }));
}

export const isFunction = (value: unknown) => typeof value === "function";
