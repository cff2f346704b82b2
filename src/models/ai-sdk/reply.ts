import type { LanguageModelV4StreamPart as StreamPart } from "@ai-sdk/provider";
import { isJsonObject, type Json, type JsonObject, toJson } from "../../core/json.ts";
import type { ModelChunk, ModelReply, ProviderCall } from "../../core/model.ts";
import { parseArguments } from "../../core/schema/arguments.ts";
import type { ProviderToolConfig } from "../config.ts";
import { objectOf, textOf } from "../fields.ts";
import { geminiFinish } from "../google/finish.ts";
import { usageOf } from "./usage.ts";

/** How Anthropic's signatures are named, whoever serves them. They cover all that came before. */
const BOUND = /"(signature|redactedData|redactedContent)":"/;
const FINISHES = new Map<string, ModelReply["finish"]>([
  ["stop", "stop"],
  ["tool-calls", "stop"],
  ["length", "length"],
  ["content-filter", "refusal"],
]);

/** Builds one reply from the parts of a stream. Its native form is the content of an assistant message, as JSON. */
export class ReplyAssembler {
  readonly #parts: JsonObject[] = [];
  readonly #open = new Map<string, JsonObject>();
  readonly #unfinished = new Map<string, ModelReply["calls"][number]>();
  readonly #calls: ModelReply["calls"] = [];
  readonly #providerCalls: ProviderCall[] = [];
  readonly #providerTools: readonly ProviderToolConfig[];
  #finish: JsonObject = {};

  constructor(providerTools: readonly ProviderToolConfig[] = []) {
    this.#providerTools = providerTools;
  }

  take(part: StreamPart): ModelChunk[] {
    const metadata = "providerMetadata" in part && part.providerMetadata;
    const kept: JsonObject = metadata ? { providerOptions: toJson(metadata) } : {};
    if (isBlockPart(part)) return this.#extend(part, kept);
    if (part.type === "tool-input-start" && !part.providerExecuted) {
      this.#unfinished.set(part.id, { providerId: part.id, name: part.toolName, arguments: "" });
    } else if (part.type === "tool-input-delta") {
      const call = this.#unfinished.get(part.id);
      if (call) call.arguments += part.delta;
    } else if (part.type === "tool-call") {
      this.#addCall(part, kept);
    } else if (part.type === "tool-result" && !part.preliminary) {
      const output = { type: part.isError ? "error-json" : "json", value: toJson(part.result) };
      this.#parts.push({ type: part.type, toolCallId: part.toolCallId, toolName: part.toolName, output, ...kept });
    } else if (part.type === "custom") {
      this.#parts.push({ type: part.type, kind: part.kind, ...kept });
    } else if (part.type === "finish") {
      this.#finish = objectOf(toJson(part));
    }
    return [];
  }

  /** Gives the reason, as text, if the stream did not hold a whole reply. */
  reply(origin: string): ModelReply | string {
    const { finishReason } = this.#finish;
    const { unified, raw } = isJsonObject(finishReason) ? finishReason : { unified: finishReason, raw: undefined };
    const finish = finishOf(textOf(unified), textOf(raw));
    if (!finish) return textOf(raw) || "the stream ended before the model had finished";
    const cut = [...this.#unfinished.values()];
    if (cut.length > 0 && (finish === "stop" || finish === "pause")) return "a call was left unfinished";

    const isSigned = ({ providerOptions = {} }: JsonObject) => BOUND.test(JSON.stringify(providerOptions));
    // Reasoning that was cut off before its signature would be refused.
    const whole = this.#parts.filter((part) => part.type !== "reasoning" || finish === "stop" || part.providerOptions);
    const data = toJson([...whole, ...cut.map(() => ({ type: "tool-call" }))]);
    return {
      text: whole.map(({ type, text }) => (type === "text" ? textOf(text) : "")).join(""),
      calls: [...this.#calls, ...cut],
      finish,
      ...(this.#providerCalls.length > 0 && { providerCalls: this.#providerCalls }),
      usage: usageOf(this.#finish),
      native: { origin, data, ...(whole.some(isSigned) && { isBound: true }) },
    };
  }

  /** As in the AI SDK, the last metadata that a block was given is the one that counts. */
  #extend(part: BlockPart, kept: JsonObject): ModelChunk[] {
    const type = part.type.startsWith("text") ? "text" : "reasoning";
    const key = `${type} ${part.id}`;
    let block = part.type.endsWith("-start") ? undefined : this.#open.get(key);
    if (!block) this.#parts.push((block = { type, text: "" }));
    this.#open.set(key, block);
    const text = "delta" in part ? part.delta : "";
    Object.assign(block, kept, { text: textOf(block.text) + text });
    return text === "" ? [] : [{ type, text }];
  }

  #addCall(call: Extract<StreamPart, { type: "tool-call" }>, kept: JsonObject): void {
    const { type, toolCallId, toolName, providerExecuted } = call;
    this.#unfinished.delete(toolCallId);
    if (!providerExecuted) {
      this.#calls.push({ providerId: toolCallId, name: toolName, arguments: call.input });
      this.#parts.push({ type, ...kept });
      return;
    }
    const parsed = parseArguments(call.input);
    const input: Json = parsed.problem === undefined ? parsed.value : {};
    // A provider may report a call under a name of its own. It is then charged at the dearest price.
    const named = this.#providerTools.find(({ definition }) => definition.name === toolName);
    const usd = named?.usdPerCall ?? Math.max(0, ...this.#providerTools.map(({ usdPerCall }) => usdPerCall));
    this.#providerCalls.push({ tool: toolName, input, usd });
    this.#parts.push({ type, toolCallId, toolName, input, providerExecuted, ...kept });
  }
}

type BlockPart = Extract<StreamPart, { type: `${"text" | "reasoning"}-${"start" | "delta" | "end"}` }>;

function isBlockPart(part: StreamPart): part is BlockPart {
  return /^(text|reasoning)-(start|delta|end)$/.test(part.type);
}

/** A provider says `other` both for a reason that it does not know and, with no `raw`, for a stream that broke off. */
function finishOf(unified: string, raw: string): ModelReply["finish"] | undefined {
  if (raw === "pause_turn") return "pause";
  if (unified !== "other" || raw === "") return FINISHES.get(unified);
  return /^[A-Z_]+$/.test(raw) ? geminiFinish(raw) : "stop";
}
