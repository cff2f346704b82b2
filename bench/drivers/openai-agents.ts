// OpenAI Agents over Chat Completions, with tracing off. It stores nothing.
import { Agent, OpenAIProvider, Runner, setTracingDisabled, tool } from "@openai/agents";
import { API_KEY, INSTRUCTIONS, joined, MAX_STEPS, type Open, PROMPT } from "./driver.ts";
import { zodInput } from "./zod-input.ts";

export const open: Open = ({ baseUrl, tools }) => {
  setTracingDisabled(true);
  const modelProvider = new OpenAIProvider({ baseURL: baseUrl, apiKey: API_KEY, useResponses: false });
  const runner = new Runner({ modelProvider, tracingDisabled: true });
  const agent = new Agent({
    name: "bench",
    model: "mock",
    instructions: INSTRUCTIONS,
    tools: tools.map(({ name, description, execute }) => tool({ name, description, parameters: zodInput(), execute })),
  });
  return {
    async run() {
      const stream = await runner.run(agent, PROMPT, { stream: true, maxTurns: MAX_STEPS });
      const text = await joined(stream.toTextStream());
      await stream.completed;
      return text;
    },
  };
};
