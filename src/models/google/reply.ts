import { type JsonObject, toJson } from "../../core/json.ts";
import {
  type ModelChunk,
  ModelError,
  type ModelReply,
  type TokenUsage,
  type ToolDefinition,
  totalTokens,
} from "../../core/model.ts";
import { shorten } from "../../core/text.ts";
import { countOf, objectOf, objectsOf, objectText, sourcesOf, textOf } from "../fields.ts";
import { type Assembler, originOf, type Settings } from "../protocol.ts";
import { isAction, screenFor, translateCall } from "./computer.ts";
import { geminiFinish } from "./finish.ts";
import { ownName, wireName } from "./names.ts";
import { providerCallsOf } from "./provider-calls.ts";

export function geminiAssembler(settings: Settings, tools: readonly ToolDefinition[]): Assembler {
  const screen = screenFor(settings, tools);
  const parts: JsonObject[] = [];
  const calls: ModelReply["calls"] = [];
  const grounded: JsonObject[] = [];
  const usage: JsonObject = {};
  let ending: { reason: string; message: string } | undefined;

  function add(part: JsonObject, source = JSON.stringify(part.functionCall)): ModelChunk[] {
    if (part.functionCall) {
      const { id, name, args = null } = objectOf(part.functionCall);
      const text = sourcesOf("args", source)[0] ?? (args === null ? "{}" : JSON.stringify(args));
      const written = { name: ownName(textOf(name), tools), arguments: text };
      const translated = screen && translateCall(written, screen, tools);
      calls.push({ providerId: textOf(id) || undefined, ...(translated ?? written) });
      const kept = translated && { name: wireName(written.name), args: objectText(text) };
      parts.push({ ...part, functionCall: { ...(textOf(id) !== "" && { id: textOf(id) }), ...kept } });
      return [];
    }
    const [last, text] = [parts.at(-1), textOf(part.text)];
    // A signature belongs to the very part that it came on, so only text that has nothing else is joined.
    if (last && isPlainText(last) && isPlainText(part)) last.text = textOf(last.text) + text;
    else if (part.thoughtSignature || !part.thought) parts.push(part);
    return text === "" ? [] : [{ type: part.thought ? "reasoning" : "text", text }];
  }

  /** Gemini holds back a call that it cannot parse. The gate cannot either, and tells the model so. */
  function addMalformed(message: string): boolean {
    const named = new Map(tools.map(({ name }) => [wireName(name), name]));
    const name = named.get(message.match(/[\w-]+(?=\s*[({])/g)?.find((word) => named.has(word)) ?? "");
    if (name === undefined) return false;
    calls.push({ name, arguments: `(${message})` });
    parts.push({ functionCall: {} });
    return true;
  }

  return {
    take(event, source) {
      // Counts are totals so far, and one that an event leaves out still stands.
      for (const [name, total] of Object.entries(objectOf(event.usageMetadata)))
        if (countOf(total)) usage[name] = total;
      if (objectOf(event.promptFeedback).blockReason) ending = { reason: "SAFETY", message: "" };
      const [{ content, finishReason, finishMessage, ...others } = {}] = objectsOf(event.candidates);
      const reason = textOf(finishReason).replace("FINISH_REASON_UNSPECIFIED", "");
      if (reason !== "") ending = { reason, message: shorten(textOf(finishMessage), 600) };
      if (others.groundingMetadata ?? others.urlContextMetadata) grounded.push(others);

      const fresh = objectsOf(objectOf(content).parts);
      const count = fresh.filter(({ functionCall }) => functionCall).length;
      const found = count > 0 ? sourcesOf("functionCall", source) : [];
      const sources = (found.length === count ? found : []).values();
      return fresh.flatMap((part) => add(part, part.functionCall ? sources.next().value : undefined));
    },
    reply() {
      if (!ending) return undefined;
      const { reason, message } = ending;
      let finish = geminiFinish(reason);
      // Nothing runs from a batch that has lost one of its calls.
      if (reason === "MALFORMED_FUNCTION_CALL" && addMalformed(message)) finish = calls.length > 1 ? "length" : "stop";
      if (!finish) {
        const transient = reason !== "MISSING_THOUGHT_SIGNATURE";
        throw new ModelError(`Gemini gave up its reply: ${reason}. ${message}`.trimEnd(), { transient });
      }
      const providerCalls = providerCallsOf(parts, grounded, settings);
      const pictures = parts.filter(({ functionCall }) => isAction(objectOf(functionCall))).length;
      return {
        text: parts.map(({ text, thought }) => (thought ? "" : textOf(text))).join(""),
        calls,
        finish,
        ...(providerCalls.length > 0 && { providerCalls }),
        usage: toUsage(usage),
        native: { origin: originOf(settings), data: toJson(parts), ...(pictures > 0 && { pictures }) },
      };
    },
  };
}

function isPlainText(part: JsonObject): boolean {
  return typeof part.text === "string" && Object.entries(part).every(([name, value]) => name === "text" || !value);
}

/** The prompt's count includes what was cached. Thoughts, and what Google's tools fetched, are counted apart. */
function toUsage(usage: JsonObject): TokenUsage | undefined {
  const cacheReadTokens = countOf(usage.cachedContentTokenCount);
  const tokens = {
    inputTokens:
      Math.max(0, countOf(usage.promptTokenCount) - cacheReadTokens) + countOf(usage.toolUsePromptTokenCount),
    cacheReadTokens,
    cacheWriteTokens: 0,
    outputTokens: countOf(usage.candidatesTokenCount) + countOf(usage.thoughtsTokenCount),
  };
  return totalTokens(tokens) > 0 ? tokens : undefined;
}
