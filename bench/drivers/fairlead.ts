// The built package with its default store, whose journal is synced. Every tool is a write.
import { join } from "node:path";
import { agent, createRuntime, type Run, tool } from "../../dist/index.js";
import { API_KEY, CONTEXT_WINDOW, INSTRUCTIONS, MAX_OUTPUT_TOKENS, MAX_STEPS, type Open, PROMPT } from "./driver.ts";

export const open: Open = async ({ baseUrl, tools, folder }) => {
  const writes = tools.map(({ name, description, parameters, execute }) => {
    // With a target, an unknown write holds back only a repeat of itself, and a resumed run needs no person.
    const write = tool({ description, inputSchema: parameters, effect: "write", target: ({ text }) => text, execute });
    return [name, write] as const;
  });
  const bench = agent({
    name: "bench",
    model: "mock/mock",
    instructions: INSTRUCTIONS,
    tools: Object.fromEntries(writes),
    policy: { default: "allow" },
    limits: { steps: MAX_STEPS },
  });
  const models = { mock: { contextWindow: CONTEXT_WINDOW, maxOutputTokens: MAX_OUTPUT_TOKENS } };
  const runtime = await createRuntime({
    agents: [bench],
    store: join(folder, "fairlead.db"),
    providers: { mock: { api: "openai-chat", baseUrl, apiKey: API_KEY, models } },
  });
  return {
    run: async () => answerOf(await runtime.run(bench, PROMPT)),
    resume: async () => answerOf((await runtime.recover())[0]),
    close: () => runtime.close(),
  };
};

function answerOf(run: Run | undefined): string {
  if (run?.status !== "done") throw new Error(`The run is ${run?.status ?? "missing"}. ${run?.reason ?? ""}`);
  return run.text;
}
