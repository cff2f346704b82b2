// pi-agent-core. It stores nothing, and an `Agent` is one conversation.
import { Agent, type AgentTool } from "@earendil-works/pi-agent-core";
import { openAICompletionsApi } from "@earendil-works/pi-ai/api/openai-completions.lazy";
import { createModels, createProvider } from "@earendil-works/pi-ai/models";
import { INSTRUCTIONS, type Open, PROMPT } from "./driver.ts";
import { call, providerAt, textOf } from "./pi-provider.ts";

export const open: Open = ({ baseUrl, tools }) => {
  const models = createModels();
  models.setProvider(createProvider({ ...providerAt(baseUrl), api: openAICompletionsApi() }));
  const initialState = {
    systemPrompt: INSTRUCTIONS,
    model: models.getModel("mock", "mock"),
    tools: tools.map(({ execute, ...definition }): AgentTool => ({
      ...definition,
      label: definition.name,
      execute: async (_id, input) => ({ content: await call(execute, input), details: {} }),
    })),
  };
  return {
    async run() {
      const agent = new Agent({ initialState, streamFn: models.streamSimple.bind(models) });
      await agent.prompt(PROMPT);
      const answer = agent.state.messages.at(-1);
      if (answer?.role !== "assistant") throw new Error("The run ended with no answer.");
      if (answer.errorMessage) throw new Error(answer.errorMessage);
      return textOf(answer.content);
    },
  };
};
