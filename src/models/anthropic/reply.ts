import { type Json, type JsonObject, toJson } from "../../core/json.ts";
import {
  type ModelChunk,
  ModelError,
  type ModelReply,
  type ModelRequest,
  type ProviderCall,
  type TokenUsage,
  totalTokens,
} from "../../core/model.ts";
import { countOf, objectOf, objectsOf, objectText, sourcesOf, textOf } from "../fields.ts";
import { type Assembler, originOf, type Settings } from "../protocol.ts";
import { without } from "../schema/keywords.ts";
import { hasSignature, isProviderCall } from "./messages.ts";
import { translateCall } from "./native-tools.ts";
import { nativesFor } from "./tools.ts";
import { toolsetsFor, translateMember } from "./toolsets.ts";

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
  ["pause_turn", "pause"],
  ["server_timeout", "length"],
  ["refusal", "refusal"],
  ["schema_enforcement_failed", "refusal"],
]);

export function messagesAssembler(settings: Settings, { tools, compact }: ModelRequest): Assembler {
  const origin = originOf(settings);
  const natives = nativesFor(settings, tools);
  const screens = toolsetsFor(settings, tools);
  const blocks: Block[] = [];
  const byIndex = new Map<Json | undefined, Block>();
  const usage: JsonObject = {};
  let stopReason = "";

  /** Counts are totals so far, and one that an event leaves out still stands. */
  function count(totals: Json | undefined): void {
    for (const [name, total] of Object.entries(objectOf(totals))) if (countOf(total) > 0) usage[name] = total;
    usage.iterations = objectOf(totals).iterations ?? usage.iterations ?? null;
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
      if (compact)
        return { ...compactionOf(ofType("compaction")[0]?.fields, origin), calls: [], finish, usage: toUsage(usage) };
      const texts = ofType("text").map(({ fields }) => textOf(fields.text));
      const calls: ModelReply["calls"] = [];
      const kept = blocks.flatMap((block) => {
        const { id, name, input: _, ...others } = block.fields;
        if (others.type !== "tool_use") return replayable(block, finish);
        const written = { name: textOf(name), arguments: block.streamedInput || block.initialInput };
        const toolset = textOf(others.toolset_name);
        const translated = toolset ? translateMember(toolset, written, screens) : translateCall(written, natives);
        calls.push({ providerId: textOf(id), ...(translated ?? written) });
        return [{ ...others, ...(translated && { name, input: objectText(written.arguments) }) }];
      });
      const data = objectsOf(toJson(kept));
      const native = { origin, data, ...(data.some(hasSignature) && { isBound: true }) };
      const providerCalls = data.filter(isProviderCall).map((block) => providerCallOf(block, settings));
      return {
        text: texts.join(""),
        calls,
        finish,
        usage: toUsage(usage),
        native,
        ...(providerCalls.length > 0 && { providerCalls }),
      };
    },
  };
}

/**
 * With no summary, as from a gateway that ignored the request, there is no native form. A block's `tool_changes` lead on
 * from a list of tools that is no longer sent, and cannot be taken out, so then the summary goes back as plain text.
 */
function compactionOf(block: JsonObject | undefined, origin: string): Pick<ModelReply, "text" | "native"> {
  const text = textOf(block?.content);
  if (!block || text === "") return { text };
  return { text, native: { origin, data: objectsOf(block.tool_changes).length > 0 ? [] : toJson([block]) } };
}

/** Code execution is called under names such as `bash_code_execution`, and an MCP server's tools under their own. */
function providerCallOf(
  { name, server_name: server, input = {} }: JsonObject,
  { providerTools = [] }: Settings,
): ProviderCall {
  const tool = textOf(name);
  const declared = providerTools.find(({ definition }) =>
    server
      ? definition.mcp_server_name === server
      : typeof definition.name === "string" && tool.endsWith(definition.name),
  );
  return { tool, input, usd: declared?.usdPerCall ?? 0 };
}

function extend(block: Block, delta: JsonObject): ModelChunk[] {
  const { fields } = block;
  block.streamedInput += textOf(delta.partial_json);
  for (const name of ["text", "thinking", "signature"]) {
    if (typeof delta[name] === "string") fields[name] = textOf(fields[name]) + delta[name];
  }
  if (delta.type === "compaction_delta") Object.assign(fields, without(delta, ["type"]));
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

function toUsage(usage: JsonObject): TokenUsage | undefined {
  // The totals leave out what a compaction took.
  const parts = [usage, ...objectsOf(usage.iterations).filter(({ type }) => type === "compaction")];
  const sum = (name: string) => parts.reduce((total, part) => total + countOf(part[name]), 0);
  const tokens = {
    inputTokens: sum("input_tokens"),
    cacheReadTokens: sum("cache_read_input_tokens"),
    cacheWriteTokens: sum("cache_creation_input_tokens"),
    outputTokens: sum("output_tokens"),
  };
  return totalTokens(tokens) > 0 ? tokens : undefined;
}
