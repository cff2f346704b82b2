import { z } from "zod";
import { isRecord } from "../core/json.ts";
import type { Model } from "../core/model.ts";
import type { RuleOptions } from "../policies/rules.ts";
import type { Tools } from "../tools/combine.ts";
import { builtinFields } from "./schema-builtins.ts";
import { apis } from "./schema-openapi.ts";
import { amount, codeOnly, conditionsOf, count, json, limits, name, patterns, perDay, retry } from "./schema-parts.ts";
import { workspaceFields } from "./schema-sandbox.ts";
import { search } from "./schema-search.ts";
import { servers } from "./schema-servers.ts";
import { override } from "./schema-tools.ts";

/** Keys of features that do not exist yet. They are accepted, with a warning. */
export const UNAVAILABLE_KEYS = ["triggers", "gateway", "auth"] as const;

const isFunction = (value: unknown) => typeof value === "function";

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
      reason: z.string().optional().describe("Shown to the approver, or to the model when the rule denies."),
    }),
  ])
  .meta({ id: "rule", examples: [{ tool: "shop__refund", when: { amount: { gt: 100 } } }] });

const rules = (description: string) => z.array(rule).meta({ description, examples: [["github__get_*"]] });

const policy = z
  .strictObject({
    allow: rules("Calls that run without asking."),
    ask: rules("Calls that wait for approval, even if they are allowed."),
    deny: rules("Calls that never run."),
    default: z.enum(["allow", "ask", "deny"]).describe("Decides every other call. Unset, reads run and writes ask."),
  })
  .partial()
  .meta({
    id: "policy",
    description: "Which calls run, ask or are refused.",
    examples: [{ allow: ["github__get_*"] }],
  });

const model = z
  .strictObject({
    contextWindow: count.describe("In tokens."),
    maxOutputTokens: count.describe("The longest reply."),
    usdPerMTok: z
      .strictObject({ input: amount, output: amount, cacheRead: amount.optional(), cacheWrite: amount.optional() })
      .meta({ description: "Dollars per million tokens.", examples: [{ input: 2, output: 8 }] }),
    images: z.boolean().describe("False for a model that takes no images."),
    nativeTools: z.boolean().describe("False offers the shell and file tools to Claude as ordinary functions."),
    options: z.record(z.string(), json).describe("More fields for the request body, such as `temperature`."),
  })
  .partial();

const provider = z
  .strictObject({
    api: z.string().meta({ description: '"openai-chat" by default.', enum: ["openai-chat", "anthropic"] }),
    baseUrl: z.string().meta({ description: "Where the API is served.", examples: ["http://127.0.0.1:8080/v1"] }),
    apiKey: z.string().meta({ description: "Best given as a variable.", examples: ["${LOCAL_KEY}"] }),
    headers: z.record(z.string(), z.string()).describe("Sent with every request."),
    models: z.record(z.string(), model).describe("Sizes and prices, by model."),
  })
  .partial();

const agentFields = {
  model: z
    .union([name, codeOnly<Model>((value) => isRecord(value) && isFunction(value.stream))])
    .meta({ description: "provider/model.", examples: ["anthropic/claude-sonnet-5-5"] }),
  instructions: z.string().describe("The system prompt."),
  search,
  policy,
  limits,
  retry,
  batch: z.enum(["continue", "retry", "abort"]).describe("What to do when some calls of a turn fail."),
  rollback: z.boolean().describe("Undo a run's effects if it fails."),
};

const agent = z
  .strictObject({ ...agentFields, tools: patterns.describe("The tools that it keeps, by name or pattern.") })
  .partial();

const unavailable = z.unknown().describe("Not available in this version.");
const inputs = z.array(z.unknown()).describe("VS Code's prompts. ${input:api-key} is read from the variable API_KEY.");

export const configSchema = z
  .strictObject({
    $schema: z.string(),
    ...agentFields,
    providers: z
      .record(z.string(), provider)
      .describe("Model endpoints by name. anthropic, openai, google, ollama and openrouter need no entry."),
    mcpServers: servers,
    servers,
    mcp: z.object({ servers, inputs }).partial().strict().describe("Servers as VS Code's settings hold them."),
    inputs,
    openapi: apis,
    tools: z.record(z.string(), override).meta({
      description: "What the tools' authors did not declare, by full name or pattern. Later keys win, field by field.",
      examples: [{ "github__get_*": { effect: "read" } }],
    }),
    toolsets: codeOnly<Tools[]>(Array.isArray),
    agents: z.record(z.string(), agent).meta({
      description: "More agents by name. Each inherits from the top level, whose deny rules always hold.",
      examples: [{ triage: { tools: ["github__get_*"] } }],
    }),
    principals: z.record(z.string(), z.strictObject({ perDay })).meta({
      description: 'Daily budgets by principal id. "*" applies to each one that is not listed.',
      examples: [{ "*": { perDay: { usd: 5 } } }],
    }),
    secrets: z.array(z.string()).meta({ description: "More values to redact.", examples: [["${DB_PASSWORD}"]] }),
    store: z.string().describe("The journal's SQLite file, relative to the config. .fairlead/fairlead.db by default."),
    workspace: z
      .string()
      .describe(
        "The folder that built-in tools work on and stdio servers run in, relative to the config. The working folder by default.",
      ),
    ...workspaceFields,
    ...builtinFields,
    ...Object.fromEntries(UNAVAILABLE_KEYS.map((key) => [key, unavailable])),
  })
  .partial()
  .meta({ title: "Fairlead config" });

export type Settings = z.infer<typeof configSchema>;

/** For editors. */
export function configJsonSchema(): Record<string, unknown> {
  const schema = z.toJSONSchema(configSchema, {
    target: "draft-07",
    unrepresentable: "any",
    override({ jsonSchema }) {
      if (jsonSchema.anyOf) jsonSchema.anyOf = jsonSchema.anyOf.filter((option) => !option.not);
    },
  });
  delete schema.properties?.toolsets;
  return { ...schema, allowComments: true, allowTrailingCommas: true };
}
