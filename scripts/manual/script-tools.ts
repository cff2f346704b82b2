import type { JsonObject } from "../../src/core/json.ts";
import type { ToolSummary } from "../../src/core/tool.ts";

const text = { type: "string" };
const object = (properties: JsonObject) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

/** The tools that the manual's scripts call. They are declared to the compiler as `run_code` declares them to a model. */
export const SCRIPT_TOOLS: ToolSummary[] = [
  {
    name: "list_tickets",
    description: "List tickets",
    inputSchema: object({ status: { enum: ["open", "closed"] } }),
    outputSchema: object({ tickets: { type: "array", items: object({ id: text, customerId: text }) } }),
    exposure: "code",
  },
  {
    name: "get_customer",
    description: "Look up a customer",
    inputSchema: object({ id: text }),
    outputSchema: object({ id: text, plan: { enum: ["free", "enterprise"] } }),
    exposure: "code",
  },
];
