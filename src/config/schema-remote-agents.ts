import { z } from "zod";
import { isStandardSchema, type Schema } from "../core/schema/schema.ts";
import { EXPOSURES } from "../core/tool.ts";
import { MAXIMA, REMOTE_EFFECTS, UPDATES } from "../tools/a2a/options.ts";
import { credentialsFor } from "./schema-credentials.ts";
import { codeOnly, count, json, name } from "./schema-parts.ts";
import { declaredFields } from "./schema-tools.ts";

const auth = credentialsFor({
  id: "remoteAgentAuth",
  document: "card",
  variable: "AGENT_TOKEN",
  oauth: {
    tokenUrl: name.optional().describe("By default the card's, if its origin is allowed."),
    scopes: z.array(name).optional().describe("By default, those that the card requires."),
  },
});

const upTo = (key: keyof typeof MAXIMA, description: string) => count.max(MAXIMA[key]).describe(description);

const remoteAgent = z
  .strictObject({
    auth: z.union([auth, z.array(auth)]).meta({
      description: "Credentials, of which those that the card asks for are sent.",
      examples: [{ type: "bearer", token: "${AGENT_TOKEN}" }],
    }),
    allowedOrigins: z.array(name).meta({
      description: "Origins, beside that of `url`, to which the card may send calls and credentials.",
      examples: [["https://agents.example.com"]],
    }),
    description: name.describe("Replaces what the card says of the agent and its skills."),
    effect: z.enum(REMOTE_EFFECTS).describe('"write" by default.'),
    exposure: z.enum(EXPOSURES).describe("Offer the tool directly, through tool search, or to scripts only."),
    ...declaredFields,
    outputSchema: z
      .union([codeOnly<Schema>(isStandardSchema), z.record(z.string(), json)])
      .meta({ description: "The JSON Schema of the result's data.", examples: [{ type: "object" }] }),
    updates: z.enum(UPDATES).describe("How a task is followed. By default, the first of these that is possible."),
    serverUrl: name.describe(
      "Where the agent reaches a Fairlead server on this store, for push. By default, this one.",
    ),
    pollMs: upTo("pollMs", "The first interval between polls. 500 by default."),
    timeoutMs: upTo("timeoutMs", "How long one request may take. 60,000 by default."),
    maxWaitMs: upTo("maxWaitMs", "How long a task may work before it is cancelled. A day by default."),
    maxResponseBytes: upTo("maxResponseBytes", "The largest response read. 10,000,000 by default."),
    maxFileBytes: upTo("maxFileBytes", "The largest file kept. 4,000,000 by default."),
    disabled: z.boolean().describe("Leave the agent out."),
  })
  .partial()
  .extend({
    url: name.meta({
      description: "The agent's address, or that of its card if it ends in .json.",
      examples: ["https://billing.example.com"],
    }),
  })
  .meta({ examples: [{ url: "https://billing.example.com" }] });

export const remoteAgents = z.record(z.string(), remoteAgent).meta({
  description: "A2A agents by name. Each is one tool of that name.",
  examples: [{ billing: { url: "https://billing.example.com" } }],
});

export type RemoteAgentEntries = z.infer<typeof remoteAgents>;
