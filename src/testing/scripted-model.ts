import type { Model, ModelRequest } from "../core/model.ts";
import type { Rates } from "../models/config.ts";
import { priceAt } from "../models/prices.ts";
import { DEFAULT_USAGE, replyFor, type Script, type ScriptView } from "./script.ts";

export interface ScriptedModelOptions {
  id?: string;
  contextWindow?: number;
  maxOutputTokens?: number;
  /** Without it, the price is unknown. */
  usdPerMTok?: Rates;
}

export interface ScriptedModel extends Model {
  /** Every request received, oldest first. */
  readonly requests: ModelRequest[];
}

/** A model that follows a script, with no network. Unless the script says otherwise, a step uses 100 tokens in and 10 out. */
export function scriptedModel(script: Script, options: ScriptedModelOptions = {}): ScriptedModel {
  const { id = "scripted/model", contextWindow, maxOutputTokens, usdPerMTok } = options;
  const requests: ModelRequest[] = [];
  return {
    id,
    contextWindow,
    maxOutputTokens,
    requests,
    price: (usage) => usdPerMTok && priceAt(usdPerMTok, usage),
    async *stream(request) {
      requests.push(request);
      const { text = "", reasoning, calls = [], finish = "stop", usage } = await replyFor(script, viewOf(request));
      if (reasoning) yield { type: "reasoning", text: reasoning };
      for (const word of text.split(/(?<= )/)) if (word) yield { type: "text", text: word };
      const reply = {
        text,
        calls: calls.map((call) => ({
          providerId: call.id,
          name: call.tool,
          arguments: call.arguments ?? JSON.stringify(call.input ?? {}),
        })),
        finish,
        usage: { ...DEFAULT_USAGE, ...usage },
      };
      yield { type: "reply", reply };
    },
  };
}

function viewOf({ messages }: ModelRequest): ScriptView {
  const sinceReply = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  return {
    step: messages.filter(({ role }) => role === "assistant").length,
    results: sinceReply.flatMap((message) =>
      message.role === "results" ? message.results.map(({ text }) => text) : [],
    ),
    lastUserText: messages.findLast((message) => message.role === "user")?.text ?? "",
  };
}
