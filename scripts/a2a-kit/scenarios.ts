import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Agent, agent, composite, tool } from "../../src/index.ts";
import type { Observer } from "../../src/runtime/internals.ts";
import { scriptedModel } from "../../src/testing/index.ts";

const ANSWERS: [prefix: string, answer: unknown][] = [
  ["tck-artifact-text", "Generated text content"],
  ["tck-artifact-file", ""],
  ["tck-artifact-data", { key: "value", count: 42 }],
  ["tck-message-response", "Direct message response"],
];

/**
 * The agent that the kit expects. It names each scenario by a prefix of the `messageId`, which a model is never shown,
 * so the script learns of it from the journal, through `observer`. The kit runs one test at a time.
 */
export function scenarios(folder: string): { subject: Agent; observer: Observer } {
  const idsByRun = new Map<string, string[]>();
  let latest = "";
  const observer: Observer = (event) => {
    if (!("receipt" in event) || !event.receipt) return;
    latest = event.receipt.id;
    idsByRun.set(event.run, [...(idsByRun.get(event.run) ?? []), latest]);
  };

  const inputSchema = { type: "object" };
  const write = tool({
    description: "Makes a file",
    inputSchema,
    effect: "local",
    async execute(_, context) {
      writeFileSync(join(folder, "output.txt"), "output");
      await context.record({ type: "artifact", path: "output.txt", bytes: 6 });
    },
  });
  const play = composite({
    description: "Does what the scenario says",
    inputSchema,
    async execute(_, context) {
      const idAt = (index: number) => idsByRun.get(context.runId)?.[index] ?? "";
      if (idAt(0).startsWith("tck-artifact-file")) await context.call("write");
      if (idAt(0).startsWith("test-resubscribe")) await context.wait({ ms: 4000 });
      for (let turn = 0; idAt(turn).startsWith("tck-input-required"); turn++)
        await context.wait({ question: "And then?" });
      return "played";
    },
  });
  const model = scriptedModel(({ results }) => {
    if (latest.startsWith("tck-reject-task")) return { finish: "refusal" };
    if (results.length === 0 && !latest.startsWith("tck-message-response")) return { calls: [{ tool: "play" }] };
    return JSON.stringify(ANSWERS.find(([prefix]) => latest.startsWith(prefix))?.[1] ?? "Hello from TCK");
  });
  const output = { anyOf: [{ type: "string" }, { type: "object" }] };
  return { subject: agent({ name: "subject", model, tools: { play, write }, output }), observer };
}
