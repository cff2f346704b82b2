// pi-durable on SQLite, with its default settings. No tool is declared safe to replay.
import { join } from "node:path";
import { BACKGROUND_CONTEXT as context } from "@earendil-works/chord/context";
import { openAICompletionsApi } from "@earendil-works/pi-ai/api/openai-completions.lazy";
import { createModels, createProvider } from "@earendil-works/pi-ai/models";
import { AssistantEntry, createRegistry, defineExtension, defineTool, Harness } from "@earendil-works/pi-durable";
import { openNodeSqliteStorage } from "@earendil-works/pi-durable/storage/sqlite/node";
import { INSTRUCTIONS, type Open, PROMPT } from "../drivers/driver.ts";
import { call, providerAt, textOf } from "../drivers/pi-provider.ts";

const agent = { model: { provider: "mock", modelId: "mock" }, instructions: INSTRUCTIONS };

export const open: Open = async ({ baseUrl, tools, folder }) => {
  const models = createModels();
  models.setProvider(createProvider({ ...providerAt(baseUrl), api: openAICompletionsApi() }));
  const defined = tools.map(({ execute, ...definition }) =>
    defineTool({ ...definition, execute: async (input) => ({ output: await call(execute, input) }) }),
  );
  const registry = createRegistry();
  registry.install(defineExtension({ name: "bench", tools: defined }));
  const harness = await Harness.open(await openNodeSqliteStorage(join(folder, "pi.db")), { models, registry }, context);
  let runs = 0;

  /** A process's first run is in the root conversation, where the same request id finds it again after a crash. */
  async function submit(requestId: string): Promise<string> {
    const conversation =
      runs++ === 0
        ? await harness.root(context, { agent })
        : await harness.createConversation({ agent, ownership: { kind: "ownerless" } }, context);
    const submission = await conversation.submit({ type: "input", content: PROMPT, requestId }, context);
    const settled = await submission.wait(context);
    if (settled.status !== "done" || settled.type !== "input") throw new Error(JSON.stringify(settled));
    const entry = await conversation.commit((tx) => tx.entry(AssistantEntry, settled.answer), context);
    const answer = entry?.model?.[0];
    return answer?.role === "assistant" ? textOf(answer.content) : "";
  }
  return { run: submit, resume: submit, close: () => harness.close(context) };
};
