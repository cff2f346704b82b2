// The AI SDK's own agent class. It stores nothing.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { isStepCount, tool, ToolLoopAgent } from "ai";
import { API_KEY, INSTRUCTIONS, joined, MAX_STEPS, type Open, PROMPT } from "./driver.ts";
import { zodInput } from "./zod-input.ts";

export const open: Open = ({ baseUrl, tools }) => {
  const provider = createOpenAICompatible({ name: "mock", baseURL: baseUrl, apiKey: API_KEY });
  const agent = new ToolLoopAgent({
    model: provider.chatModel("mock"),
    instructions: INSTRUCTIONS,
    tools: Object.fromEntries(
      tools.map(({ name, description, execute }) => [name, tool({ description, inputSchema: zodInput(), execute })]),
    ),
    stopWhen: isStepCount(MAX_STEPS),
  });
  return {
    async run() {
      const { textStream } = await agent.stream({ prompt: PROMPT });
      return joined(textStream);
    },
  };
};
