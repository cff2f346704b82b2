import { type Json, type JsonObject, toJson } from "../../core/json.ts";
import { type ModelChunk, ModelError, type ModelReply, type TokenUsage, totalTokens } from "../../core/model.ts";
import { parseArguments } from "../../core/schema/arguments.ts";
import { countOf, objectOf, objectsOf, sourcesOf, textOf } from "../fields.ts";
import type { Assembler } from "../protocol.ts";
import { type NativeTools, translateCall } from "./native-tools.ts";

interface Block {
  fields: JsonObject;
  /** The input as it was streamed, and as the block's first event gave it. */
  streamedInput: string;
  initialInput: string;
}

/** Any other reason is an ordinary end. */
const FINISHES = new Map<string, ModelReply["finish"]>([
  ["max_tokens", "length"],
  ["model_context_window_exceeded", "length"],
  ["pause_turn", "length"],
  ["server_timeout", "length"],
  ["refusal", "refusal"],
  ["schema_enforcement_failed", "refusal"],
]);

export function messagesAssembler(origin: string, natives: NativeTools): Assembler {
  const blocks: Block[] = [];
  const byIndex = new Map<Json | undefined, Block>();
  const usage: JsonObject = {};
  let stopReason = "";

  /** Counts are totals so far, and one that an event leaves out still stands. */
  function count(totals: Json | undefined): void {
    for (const [name, total] of Object.entries(objectOf(totals))) if (countOf(total) > 0) usage[name] = total;
  }

  return {
    take(event, source) {
      if (event.type === "content_block_delta") {
        const block = byIndex.get(event.index);
        if (!block) throw new ModelError("The stream went on with a block that it never began.", { transient: true });
        return extend(block, objectOf(event.delta));
      }
      if (event.type === "content_block_start") {
        const fields = objectOf(event.content_block);
        const initialInput = textOf(fields.input) || (sourcesOf("input", source)[0] ?? "");
        const block = { fields, streamedInput: "", initialInput };
        blocks.push(block);
        byIndex.set(event.index, block);
        return shown(fields);
      }
      if (event.type === "message_start") count(objectOf(event.message).usage);
      if (event.type === "message_delta") {
        count(event.usage);
        stopReason = textOf(objectOf(event.delta).stop_reason) || stopReason;
      }
      return [];
    },
    isLast: ({ type }) => type === "message_stop",
    reply() {
      if (stopReason === "") return undefined;
      const finish = FINISHES.get(stopReason) ?? "stop";
      const ofType = (type: string) => blocks.filter(({ fields }) => fields.type === type);
      const texts = ofType("text").map(({ fields }) => textOf(fields.text));
      const calls: ModelReply["calls"] = [];
      const kept = blocks.flatMap((block) => {
        const { id, name, input: _, ...others } = block.fields;
        if (others.type !== "tool_use") return replayable(block, finish);
        const written = { name: textOf(name), arguments: block.streamedInput || block.initialInput };
        const translated = translateCall(written, natives);
        calls.push({ providerId: textOf(id), ...(translated ?? written) });
        return [{ ...others, ...(translated && { name, input: objectText(written.arguments) }) }];
      });
      const data = toJson(kept);
      return { text: texts.join(""), calls, finish, usage: toUsage(usage), native: { origin, data } };
    },
  };
}

function extend(block: Block, delta: JsonObject): ModelChunk[] {
  const { fields } = block;
  block.streamedInput += textOf(delta.partial_json);
  for (const name of ["text", "thinking", "signature"]) {
    if (typeof delta[name] === "string") fields[name] = textOf(fields[name]) + delta[name];
  }
  if (delta.citation) fields.citations = [...objectsOf(fields.citations), delta.citation];
  return shown(delta);
}

function shown({ text, thinking }: JsonObject): ModelChunk[] {
  if (textOf(thinking) !== "") return [{ type: "reasoning", text: textOf(thinking) }];
  return textOf(text) === "" ? [] : [{ type: "text", text: textOf(text) }];
}

/** What to keep of a block for the next request. Thinking that was cut off before its signature would be refused. */
function replayable({ fields, streamedInput }: Block, finish: ModelReply["finish"]): unknown[] {
  if (finish !== "stop" && fields.type === "thinking" && !fields.signature) return [];
  if (streamedInput === "") return [fields];
  try {
    return [{ ...fields, input: JSON.parse(streamedInput) }];
  } catch {
    return [];
  }
}

/** The model's own text where the API would take it back. */
function objectText(text: string): string {
  const parsed = parseArguments(text);
  if (parsed.problem !== undefined) return "{}";
  return text.trimStart().startsWith("{") ? text : JSON.stringify(parsed.value);
}

function toUsage(usage: JsonObject): TokenUsage | undefined {
  const tokens = {
    inputTokens: countOf(usage.input_tokens),
    cacheReadTokens: countOf(usage.cache_read_input_tokens),
    cacheWriteTokens: countOf(usage.cache_creation_input_tokens),
    outputTokens: countOf(usage.output_tokens),
  };
  return totalTokens(tokens) > 0 ? tokens : undefined;
}
