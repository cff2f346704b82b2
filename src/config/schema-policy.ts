import { z } from "zod";
import { isRecord } from "../core/json.ts";
import type { Model } from "../core/model.ts";
import { MODES } from "../policies/modes.ts";
import type { RuleOptions } from "../policies/rules.ts";
import { amount, codeOnly, conditionsOf, count, isFunction, name } from "./schema-parts.ts";

const places = (description: string) => z.array(name).meta({ description, examples: [["*@example.com", "acme/*"]] });

const terms = {
  approvers: z
    .array(name)
    .min(1)
    .optional()
    .meta({ description: "Who may approve.", examples: [["dana"]] }),
  expiresInMs: count.optional().describe("How long an approval may be given, and then used."),
};

const classifier = z
  .strictObject({
    model: z.union([name, codeOnly<Model>(isRecord)]).describe("provider/model."),
    askAt: amount.optional().describe("A call whose risk, from 0 to 1, is this or more asks. 0.2 by default."),
    denyAt: amount.optional().describe("A call whose risk is this or more is denied."),
    instructions: z.string().optional().describe("What is risky here."),
    effects: z
      .array(z.enum(["read", "local", "write"]))
      .optional()
      .describe("Which calls it scores. Writes by default."),
  })
  .meta({
    description: "A model that scores the calls that no rule matches.",
    examples: [{ model: "anthropic/claude-haiku-5-5" }],
  });

const rule = z
  .union([
    name,
    z.strictObject({
      tool: name.describe("A tool's name. * stands for any run of characters."),
      when: z
        .union([conditionsOf(codeOnly<never>(() => false)), codeOnly<RuleOptions["when"]>(isFunction)])
        .optional()
        .meta({
          description: "Conditions by argument path, which must all hold.",
          examples: [{ amount: { gt: 100 } }],
        }),
      to: places("Where the call sends its input.").optional(),
      notTo: places("Where it does not.").optional(),
      for: z
        .array(name)
        .meta({ description: "The principals that it is about.", examples: [["ci-*"]] })
        .optional(),
      ...terms,
      reason: z.string().optional().describe("Shown to the approver, or to the model when the rule denies."),
    }),
  ])
  .meta({ id: "rule", examples: [{ tool: "shop__refund", when: { amount: { gt: 100 } } }] });

const rules = (description: string) => z.array(rule).meta({ description, examples: [["github__get_*"]] });

export const policy = z
  .strictObject({
    allow: rules("Calls that run without asking."),
    ask: rules("Calls that wait for approval, even if they are allowed."),
    deny: rules("Calls that never run."),
    default: z.enum(["allow", "ask", "deny"]).describe("Decides every other call. Unset, reads run and writes ask."),
    mode: z.enum(MODES).describe("Refuses whatever changes anything: always, or until a plan is approved."),
    destinations: z
      .strictObject({
        safe: places("Private data may go to these unasked."),
        public: places("Private data always asks before it goes to these."),
      })
      .partial()
      .meta({ description: "Where private data may go.", examples: [{ safe: ["*@example.com"] }] }),
    classifier,
    ...terms,
  })
  .partial()
  .meta({
    id: "policy",
    description: "Which calls run, ask or are refused.",
    examples: [{ allow: ["github__get_*"] }],
  });
