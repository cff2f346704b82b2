import { z } from "zod";
import { amount, conditionsOf, count, json, milliseconds, name, retry } from "./schema-parts.ts";

const reference = z.string().regex(/^\{\{.+\}\}$/s, 'Text here must be one reference, as in "{{input.amount}}".');

const conditions = conditionsOf(reference).meta({
  id: "resultConditions",
  description: 'Conditions by path in a result, which must all hold. "$" is the whole result.',
  examples: [{ status: "refunded" }],
});

const call = {
  tool: name.describe("The full name of the tool to call."),
  input: z
    .union([z.record(z.string(), json), reference])
    .optional()
    .meta({
      description: "Its arguments, which may refer to {{input.x}}, {{output.y}} and {{idempotencyKey}}.",
      examples: [{ id: "{{input.orderId}}" }],
    }),
};

const glance = z.strictObject({
  ...call,
  output: name.optional().describe("The path of the part of the look-up's result that counts. All of it by default."),
});

const names = z.union([name, z.array(name).min(1)]);

/** For one tool, or for all the tools of a server or an API. */
export const declaredFields = {
  untrusted: z.boolean().describe("Results may hold text that an outsider wrote. True by default."),
  private: z.boolean().describe("Results must not leave unasked once the run has also read untrusted text."),
  outward: z.boolean().describe("Input leaves for somewhere that others can read. True of writes by default."),
};

const failure = z.union([z.literal("empty"), conditions]);

export const override = z
  .strictObject({
    effect: z.enum(["read", "local", "write"]).describe("A read changes nothing; local changes only the workspace."),
    exposure: z
      .enum(["direct", "deferred", "code"])
      .describe("Whether the model has it in every request, finds it by searching, or calls it only from a script."),
    examples: z.array(z.record(z.string(), json)).describe("Inputs that show the model how the tool is used."),
    idempotent: z.boolean().describe("A repeat with the same arguments is harmless."),
    concurrent: z.boolean().describe("Safe to run beside other calls of the same turn."),
    polling: z.boolean().describe("Repeating the same call is normal, and is not taken for a loop."),
    timeoutMs: milliseconds.describe("How long one attempt may take."),
    retry,
    concurrency: count.describe("The most calls in flight at once, across the tools that the pattern matches."),
    rateLimit: z.strictObject({ calls: count, perMs: count }).meta({
      description: "The most calls that may start in any window, across the tools that the pattern matches.",
      examples: [{ calls: 10, perMs: 1000 }],
    }),
    breaker: z.strictObject({ failures: count, cooldownMs: count }).meta({
      description: "After this many transient failures in a row, refuse calls for a while.",
      examples: [{ failures: 5, cooldownMs: 30_000 }],
    }),
    fallback: names.meta({
      description: "Tools that get the same input if this one fails and cannot have taken effect.",
      examples: ["backup__search"],
    }),
    ...declaredFields,
    destination: names.meta({
      description: "Where a call sends its input: the paths of arguments, or templates over them.",
      examples: [["to", "cc", "bcc"], "{{input.owner}}/{{input.repo}}"],
    }),
    fingerprint: glance.meta({
      description:
        "A look-up of the state of the call's target. If that changes during an approval, the call asks again.",
      examples: [{ tool: "github__get_pull_request", input: { number: "{{input.number}}" }, output: "head.sha" }],
    }),
    preview: glance.meta({
      description: "A look-up whose result the approver is shown.",
      examples: [{ tool: "github__get_diff", input: { number: "{{input.number}}" } }],
    }),
    usd: amount.describe("The price of one attempt."),
    hidden: z.boolean().describe("Leave the tool out altogether."),
    idempotencyArgument: name.describe("An argument to fill with the call's idempotency key, unseen by the model."),
    target: names.meta({ description: "The arguments that say what a write acts on.", examples: ["orderId"] }),
    failWhen: z
      .union([failure, z.array(failure)])
      .meta({ description: "A result that is really a failure.", examples: [{ ok: false }] }),
    checks: z
      .array(z.strictObject({ action: z.enum(["block", "warn"]), when: conditions, message: z.string().optional() }))
      .meta({
        description: "Results to withhold from the model, or to pass on with a warning.",
        examples: [[{ action: "warn", when: { truncated: true } }]],
      }),
    reconcile: z
      .strictObject({
        ...call,
        happenedWhen: conditions.optional(),
        notHappenedWhen: conditions.optional(),
        output: name
          .optional()
          .describe("The path, in the look-up's result, of what the lost call would have returned."),
      })
      .meta({
        description: "A look-up that tells whether a write which never reported took effect.",
        examples: [{ tool: "shop__get_order", input: { id: "{{input.id}}" }, happenedWhen: { status: "refunded" } }],
      }),
    verify: z.strictObject({ ...call, passWhen: conditions }).meta({
      description: "A look-up that confirms what a successful call claims.",
      examples: [{ tool: "shop__get_order", input: { id: "{{input.id}}" }, passWhen: { status: "refunded" } }],
    }),
    undo: z.strictObject(call).meta({
      description: "The call that reverses this one.",
      examples: [{ tool: "shop__cancel_refund", input: { id: "{{output.refundId}}" } }],
    }),
  })
  .partial()
  .meta({ id: "override", examples: [{ effect: "read" }] });
