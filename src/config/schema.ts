import { z } from "zod";
import { EFFORTS } from "../core/model.ts";
import { isStandardSchema, type Schema } from "../core/schema/schema.ts";
import type { Agent } from "../runtime/agents/agent.ts";
import type { Tools } from "../tools/combine.ts";
import { auth } from "./schema-auth.ts";
import { builtinFields } from "./schema-builtins.ts";
import { gateway } from "./schema-gateway.ts";
import { modelChoice, provider } from "./schema-models.ts";
import { notifications } from "./schema-notifications.ts";
import { apis } from "./schema-openapi.ts";
import { codeOnly, count, isFunction, json, limits, name, patterns, retry } from "./schema-parts.ts";
import { policy } from "./schema-policy.ts";
import { principals } from "./schema-principals.ts";
import { provenanceFields } from "./schema-readers.ts";
import { remoteAgents } from "./schema-remote-agents.ts";
import { workspaceFields } from "./schema-sandbox.ts";
import { search } from "./schema-search.ts";
import { pool, serve, worker } from "./schema-serve.ts";
import { servers } from "./schema-servers.ts";
import { teams } from "./schema-teams.ts";
import { telemetry } from "./schema-telemetry.ts";
import { override } from "./schema-tools.ts";
import { triggers } from "./schema-triggers.ts";

const agentFields = {
  model: modelChoice,
  handOver: name.describe("A tool, such as a team, that gets each message in place of the model."),
  instructions: z.string().describe("The system prompt."),
  effort: z.enum(EFFORTS).describe("How hard the model should think."),
  output: z
    .union([codeOnly<Schema>(isStandardSchema), z.record(z.string(), json)])
    .meta({ description: "The JSON Schema of the final answer.", examples: [{ type: "object" }] }),
  requiredTools: z
    .union([z.array(name.nullable()), codeOnly<Agent["requiredTools"]>(isFunction)])
    .meta({ description: "The tool that each step must call, from the first.", examples: [["shop__get_order"]] }),
  compaction: z.union([z.literal(false), z.strictObject({ atTokens: count.optional() })]).meta({
    description: "When the history is compacted: near the window by default.",
    examples: [{ atTokens: 50_000 }],
  }),
  search,
  policy,
  limits,
  retry,
  batch: z.enum(["continue", "retry", "abort"]).describe("What to do when some calls of a turn fail."),
  pool: pool.describe("On Postgres: only workers of this pool execute its runs."),
  rollback: z.boolean().describe("Undo a run's effects if it fails."),
};

const agent = z
  .strictObject({ ...agentFields, tools: patterns.describe("The tools that it keeps, by name or pattern.") })
  .partial();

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
    remoteAgents,
    tools: z.record(z.string(), override).meta({
      description: "What the tools' authors did not declare, by full name or pattern. Later keys win, field by field.",
      examples: [{ "github__get_*": { effect: "read" } }],
    }),
    toolsets: codeOnly<Tools[]>(Array.isArray),
    agents: z.record(z.string(), agent).meta({
      description: "More agents by name. Each inherits from the top level, whose deny rules always hold.",
      examples: [{ triage: { tools: ["github__get_*"] } }],
    }),
    teams,
    principals,
    triggers,
    notifications,
    serve,
    worker,
    auth,
    gateway,
    telemetry,
    secrets: z.array(z.string()).meta({ description: "More values to redact.", examples: [["${DB_PASSWORD}"]] }),
    store: z
      .string()
      .describe(
        "The journal's SQLite file, relative to the config, or a postgres:// URL. .fairlead/fairlead.db by default.",
      ),
    workspace: z
      .string()
      .describe(
        "The folder that built-in tools work on and stdio servers run in, relative to the config. The working folder by default.",
      ),
    ...workspaceFields,
    ...builtinFields,
    ...provenanceFields,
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
