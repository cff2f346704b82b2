// LangChain's agent, which is a LangGraph graph. "sqlite" adds the checkpointer, and "delta" also keeps the messages in
// the experimental channel that stores only what each step adds.
import { join } from "node:path";
import { MessagesDeltaValue, StateSchema } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { ChatOpenAI } from "@langchain/openai";
import { createAgent, tool } from "langchain";
import { API_KEY, INSTRUCTIONS, MAX_STEPS, type Open, PROMPT } from "./driver.ts";
import { zodInput } from "./zod-input.ts";

export const open: Open = ({ baseUrl, tools, folder, variant }) => {
  const checkpointer = variant ? SqliteSaver.fromConnString(join(folder, "langgraph.db")) : undefined;
  const agent = createAgent({
    model: new ChatOpenAI({ model: "mock", apiKey: API_KEY, streaming: true, configuration: { baseURL: baseUrl } }),
    systemPrompt: INSTRUCTIONS,
    tools: tools.map(({ name, description, execute }) => tool(execute, { name, description, schema: zodInput() })),
    checkpointer,
    stateSchema: variant === "delta" ? new StateSchema({ messages: MessagesDeltaValue }) : undefined,
  });

  /** With no input, the thread carries on from its last checkpoint. */
  async function follow(id: string, input: { messages: string } | null): Promise<string> {
    // "sync" is its safest setting: a checkpoint is stored before the next step begins.
    const options = { configurable: { thread_id: id }, recursionLimit: MAX_STEPS, durability: "sync" } as const;
    let text = "";
    for await (const [message] of await agent.stream(input, { ...options, streamMode: "messages" })) {
      if (message.type === "ai") text += message.text;
    }
    return text;
  }
  return {
    run: (id) => follow(id, { messages: PROMPT }),
    resume: (id) => follow(id, null),
    close: async () => void checkpointer?.db.close(),
  };
};
