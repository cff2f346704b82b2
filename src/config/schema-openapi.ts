import { z } from "zod";
import { EXPOSURES } from "../core/tool.ts";
import { MAX_RESPONSE_BYTES } from "../tools/openapi/options.ts";
import { credentialsFor } from "./schema-credentials.ts";
import { count, milliseconds, name } from "./schema-parts.ts";
import { declaredFields, override } from "./schema-tools.ts";

const auth = credentialsFor({
  id: "apiAuth",
  document: "spec",
  variable: "API_TOKEN",
  oauth: {
    tokenUrl: name.describe("Where client credentials are exchanged for a token."),
    scopes: z.array(name).optional(),
  },
});

const list = (example: string) => z.array(name).meta({ examples: [[example]] });

const filter = (description: string) =>
  z
    .strictObject({ operations: list("get*"), tags: list("orders"), methods: list("get"), paths: list("/orders/*") })
    .partial()
    .meta({ description, examples: [{ tags: ["orders"] }] });

const api = z
  .strictObject({
    baseUrl: name.meta({ description: "Replaces the spec's `servers`.", examples: ["https://api.example.com/v1"] }),
    auth: z.union([auth, z.array(auth)]).meta({
      description: "Credentials, sent with every call.",
      examples: [{ type: "bearer", token: "${API_TOKEN}" }],
    }),
    headers: z
      .record(z.string(), z.string())
      .meta({ description: "Sent with every call.", examples: [{ "X-Api-Version": "2" }] }),
    include: filter("Keep the operations that match every list given."),
    exclude: filter("Drop the operations that match any list given."),
    idempotencyHeader: name.meta({
      description: "A header that carries each write's idempotency key. Every write is then safe to repeat.",
      examples: ["Idempotency-Key"],
    }),
    exposure: z.enum(EXPOSURES).describe("Offer the tools directly, through tool search, or to scripts only."),
    ...declaredFields,
    tools: z.record(z.string(), override).meta({
      description: "What the spec does not say, by operation name or pattern.",
      examples: [{ searchOrders: { effect: "read" } }],
    }),
    timeoutMs: milliseconds.describe("How long one call may take. 60,000 by default."),
    maxResponseBytes: count.max(MAX_RESPONSE_BYTES).describe("The largest response read. 10,000,000 by default."),
    disabled: z.boolean().describe("Leave the API out."),
  })
  .partial()
  .extend({
    spec: name.meta({
      description: "An OpenAPI 3.0 or 3.1 document: a file, relative to the config, or a URL.",
      examples: ["./openapi.yaml"],
    }),
  })
  .meta({ examples: [{ spec: "./openapi.yaml" }] });

export const apis = z.record(z.string(), api).meta({
  description: "HTTP APIs by name. Their tools are named api__operationId.",
  examples: [{ shop: { spec: "./openapi.yaml" } }],
});

export type ApiEntries = z.infer<typeof apis>;
