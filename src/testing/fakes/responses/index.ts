import type { JsonObject } from "../../../core/json.ts";
import { objectsOf, textOf } from "../../../models/fields.ts";
import { startFake } from "../server.ts";
import type { Dialect, FakeOptions, FakeProvider, FakeScript } from "../types.ts";
import { answer, compaction } from "./answer.ts";
import { hasComputer } from "./computer.ts";
import { check, isCompaction, isFromModel } from "./rules.ts";

/** An OpenAI Responses server on loopback that answers from a script, stores nothing, and refuses what OpenAI refuses. */
export function fakeOpenAiResponses(script: FakeScript, options: FakeOptions = {}): Promise<FakeProvider> {
  return startFake(RESPONSES, script, options);
}

const RESPONSES: Dialect = {
  api: "openai-responses",
  basePath: "/v1",
  limits: { images: 500, bytes: 50_000_000 },
  // Azure serves it under `/openai`.
  path: /^\/(v1|openai|openai\/v1)\/responses(\/compact)?$/,
  check,
  answer,
  compact: (request, usage) => (isCompaction(request) ? compaction(request.body, usage) : undefined),
  messages(body) {
    const messages: JsonObject[] = [];
    let reply: JsonObject[] | undefined;
    for (const item of objectsOf(body.input)) {
      if (!isFromModel(item)) {
        reply = undefined;
        if (item.type !== "additional_tools") messages.push(item);
      } else if (reply) reply.push(item);
      else messages.push({ role: "assistant", items: (reply = [item]) });
    }
    return messages;
  },
  view(messages) {
    const turn = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
    const said = messages
      .filter(({ role }) => role === "user")
      .flatMap(({ content }) => (typeof content === "string" ? [{ text: content }] : objectsOf(content)))
      .map(({ text }) => textOf(text));
    return {
      results: turn.flatMap(({ type, call_id: id, output }) => {
        if (type === "function_call_output") return [textOf(objectsOf(output)[0]?.text ?? output)];
        // What became of a batch of actions is told in a message.
        return type === "computer_call_output"
          ? [said.findLast((text) => text.includes(`computer call ${textOf(id)}.`)) ?? ""]
          : [];
      }),
      lastUserText:
        said.findLast(
          (text) => text !== "" && !/^(Attached to the result of|The actions of computer call) /.test(text),
        ) ?? "",
    };
  },
  binding: hasComputer,
  // Reasoning is tied to the item after it. Where there is none, it cannot come back.
  opaque({ items }) {
    const all = objectsOf(items);
    return all.flatMap(({ type, id, encrypted_content: content }, index) =>
      type === "reasoning" && all[index + 1] ? [[id, content, all[index + 1]?.type ?? "message"]] : [],
    );
  },
  frame: (event) => `event: ${textOf(event.type)}\ndata: ${JSON.stringify(event)}\n\n`,
  errorBody: (status, message) => ({
    error: { message, type: status < 500 ? "invalid_request_error" : "server_error", param: null, code: null },
  }),
  overflow: () => ({
    error: {
      message: "Your input exceeds the context window of this model. Please adjust your input and try again.",
      type: "invalid_request_error",
      param: "input",
      code: "context_length_exceeded",
    },
  }),
};
