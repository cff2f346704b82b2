// Tools for the configs that these tests write. Each effect is a line in effects.log, in the working folder.
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { composite, tool, ToolError } from "../../src/index.ts";

const log = (line: string) => appendFileSync("effects.log", `${line}\n`);
const anything = { type: "object" } as const;
const order = {
  type: "object",
  properties: { order: { type: "string" } },
  required: ["order"],
  additionalProperties: false,
} as const;
let hasFailed = false;

export const tools = {
  echo: tool({
    description: "Gives back its text",
    inputSchema: anything,
    effect: "read",
    execute: ({ text }) => text,
  }),
  whoami: tool({
    description: "Gives the context and the principal",
    inputSchema: anything,
    effect: "read",
    execute: (_, { context, principal }) => {
      console.log("noise from a tool");
      return { context, principal };
    },
  }),
  complain: tool({
    description: "Fails with its text",
    inputSchema: anything,
    effect: "read",
    execute: ({ text }) => Promise.reject(new ToolError(String(text))),
  }),
  flaky: tool({
    description: "Fails once",
    inputSchema: anything,
    effect: "read",
    execute: () => {
      if (hasFailed) return "fine";
      hasFailed = true;
      throw new ToolError("The line is busy.", { kind: "transient" });
    },
  }),
  note: tool({ description: "Writes a note", inputSchema: anything, execute: () => (log("note"), "noted") }),
  refund: tool({
    description: "Refunds an order",
    inputSchema: order,
    execute: (input) => (log(`refund ${input.order}`), "refunded"),
    undo: (input) => log(`unrefund ${input.order}`),
  }),
  hang: tool({
    description: "Starts a write, and ignores its signal",
    inputSchema: anything,
    execute: () => (log("hang"), sleep(600_000)),
  }),
  survey: composite({
    description: "Asks for a number",
    inputSchema: anything,
    execute: async (_, context) => {
      await context.call("flaky");
      return { count: await context.wait({ question: "How many?", schema: { type: "integer" } }) };
    },
  }),
};
