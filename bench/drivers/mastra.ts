// Mastra's agent. "libsql" makes it a durable agent with crash recovery on, which stores a checkpoint at every step.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Mastra } from "@mastra/core";
import { Agent } from "@mastra/core/agent";
import { createDurableAgent } from "@mastra/core/agent/durable";
import { createTool } from "@mastra/core/tools";
import { LibSQLStore } from "@mastra/libsql";
import { API_KEY, type Driver, INSTRUCTIONS, joined, MAX_STEPS, type Open, PROMPT } from "./driver.ts";
import { zodInput } from "./zod-input.ts";

const CLAIM_POLL_MS = 500;

export const open: Open = ({ baseUrl, tools, folder, variant }) => {
  const defined = tools.map(({ name, description, execute }) => {
    return [name, createTool({ id: name, description, inputSchema: zodInput(), execute })] as const;
  });
  const agent = new Agent({
    id: "bench",
    name: "bench",
    instructions: INSTRUCTIONS,
    model: { id: "mock/mock", url: baseUrl, apiKey: API_KEY },
    tools: Object.fromEntries(defined),
  });
  if (variant === "libsql") return openDurable(agent, folder);
  return { run: async (runId) => joined((await agent.stream(PROMPT, { runId, maxSteps: MAX_STEPS })).textStream) };
};

async function openDurable(agent: Agent, folder: string): Promise<Driver> {
  const bench = createDurableAgent({ agent, maxSteps: MAX_STEPS });
  const storage = new LibSQLStore({ id: "bench", url: `file:${join(folder, "mastra.db")}` });
  const mastra = new Mastra({ agents: { bench }, storage, recovery: { durableAgents: "auto" }, logger: false });
  await storage.init();

  async function follow({ output, cleanup }: Awaited<ReturnType<typeof bench.stream>>): Promise<string> {
    const text = await joined(output.textStream);
    cleanup();
    return text;
  }

  /** The killed process's claim on the run holds for up to 15 seconds. */
  async function resume(runId: string): Promise<string> {
    try {
      return await follow(await bench.recover(runId));
    } catch (error) {
      if (!(error instanceof Error && "id" in error && error.id === "DURABLE_AGENT_RUN_ACTIVE")) throw error;
      await sleep(CLAIM_POLL_MS);
      return resume(runId);
    }
  }
  return {
    run: async (runId) => follow(await bench.stream(PROMPT, { runId, maxSteps: MAX_STEPS })),
    resume,
    close: () => mastra.shutdown(),
  };
}
