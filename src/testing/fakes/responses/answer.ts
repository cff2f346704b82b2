import { digest, type JsonObject } from "../../../core/json.ts";
import { type TokenUsage, totalTokens } from "../../../core/model.ts";
import { objectOf, objectsOf, textOf } from "../../../models/fields.ts";
import { pieces } from "../pieces.ts";
import { demand } from "../rules.ts";
import type { Dialect, FullTurn } from "../types.ts";
import { hasComputer } from "./computer.ts";
import { seal } from "./seal.ts";

/** An item as it ends, what is different when it begins, and the events in between. */
interface Streamed {
  item: JsonObject;
  beginning: JsonObject;
  events: JsonObject[];
}

const INCOMPLETE = { stop: null, pause: null, length: "max_output_tokens", refusal: "content_filter" };

export function answer(turn: FullTurn, body: JsonObject): ReturnType<Dialect["answer"]> {
  const { text, reasoning, calls, providerCalls = [], finish = "stop" } = turn;
  const serial = serialOf(body);
  const allowed = providerCalls.slice(0, Number(body.max_tool_calls ?? Infinity));
  const streamed = [
    ...(reasoning ? [thought(`rs_${serial}`, reasoning, body)] : []),
    ...allowed.map((call, index) => providerCall(`ws_${serial}_${index}`, call, body)),
    ...(text === "" ? [] : [message(`msg_${serial}`, text, calls.length > 0 ? "commentary" : "final_answer")]),
    ...calls.map((call, index) =>
      call.tool === "computer" && hasComputer(body)
        ? computerCall(`cu_${serial}_${index}`, call)
        : functionCall(`fc_${serial}_${index}`, call),
    ),
  ];
  const output = streamed.map(({ item }) => item);
  const reason = INCOMPLETE[finish];
  const status = reason ? "incomplete" : "completed";
  const head = { id: `resp_${serial}`, object: "response", created_at: 0, model: textOf(body.model), error: null };
  const ended = { status, incomplete_details: reason && { reason }, output, usage: counts(turn.usage) };
  const events = [
    { type: "response.created", response: { ...head, status: "in_progress", incomplete_details: null, output: [] } },
    ...streamed.flatMap(({ item, beginning, events: between }, index) => [
      { type: "response.output_item.added", output_index: index, item: { ...item, ...beginning } },
      ...between.map((event) => ({ ...event, item_id: textOf(item.id), output_index: index })),
      { type: "response.output_item.done", output_index: index, item },
    ]),
    { type: `response.${status}`, response: { ...head, ...ended } },
  ];
  return { events: events.map((event, index) => ({ ...event, sequence_number: index })), message: { items: output } };
}

export function compaction(body: JsonObject, usage: TokenUsage): JsonObject {
  const id = `cmp_${serialOf(body)}`;
  const said = objectsOf(body.input).filter(({ role }) => role === "user");
  const output = [...said, { type: "compaction", id, encrypted_content: seal(body.model, id), created_by: "fake" }];
  return { id: `resp_${id}`, object: "response.compaction", created_at: 0, output, usage: counts(usage) };
}

function serialOf({ input }: JsonObject): string {
  return digest(input).slice(0, 24);
}

function thought(id: string, text: string, body: JsonObject): Streamed {
  const sealed = seal(body.model, id);
  return {
    item: { type: "reasoning", id, summary: [{ type: "summary_text", text }], encrypted_content: sealed },
    beginning: { summary: [], encrypted_content: sealed.slice(0, 12) },
    events: [
      { type: "response.reasoning_summary_part.added", summary_index: 0, part: { type: "summary_text", text: "" } },
      ...pieces(text).map((delta) => ({ type: "response.reasoning_summary_text.delta", summary_index: 0, delta })),
      { type: "response.reasoning_summary_text.done", summary_index: 0, text },
    ],
  };
}

function message(id: string, text: string, phase: string): Streamed {
  const part = { type: "output_text", text, annotations: [] };
  return {
    item: { type: "message", id, role: "assistant", status: "completed", phase, content: [part] },
    beginning: { status: "in_progress", content: [] },
    events: [
      { type: "response.content_part.added", content_index: 0, part: { ...part, text: "" } },
      ...pieces(text).map((delta) => ({ type: "response.output_text.delta", content_index: 0, delta })),
      { type: "response.output_text.done", content_index: 0, text },
      { type: "response.content_part.done", content_index: 0, part },
    ],
  };
}

function functionCall(id: string, call: FullTurn["calls"][number]): Streamed {
  const { arguments: text } = call;
  return {
    item: { type: "function_call", id, status: "completed", call_id: call.id, name: call.tool, arguments: text },
    beginning: { status: "in_progress", arguments: "" },
    events: [
      ...pieces(text).map((delta) => ({ type: "response.function_call_arguments.delta", delta })),
      { type: "response.function_call_arguments.done", arguments: text },
    ],
  };
}

function computerCall(id: string, call: FullTurn["calls"][number]): Streamed {
  const fields = objectOf(JSON.parse(call.arguments));
  return {
    item: { type: "computer_call", id, status: "completed", call_id: call.id, ...fields },
    beginning: { status: "in_progress", actions: [] },
    events: [],
  };
}

function providerCall(
  id: string,
  { tool, input = {} }: { tool: string; input?: JsonObject },
  body: JsonObject,
): Streamed {
  const isDeclared = objectsOf(body.tools).some(({ type }) => textOf(type).startsWith(tool));
  demand(isDeclared, `The script calls \`${tool}\`, which the request does not declare.`);
  return {
    item: { type: `${tool}_call`, id, status: "completed", ...(tool === "web_search" ? { action: input } : input) },
    beginning: { status: "in_progress" },
    events: [{ type: `response.${tool}_call.completed` }],
  };
}

function counts(usage: TokenUsage): JsonObject {
  return {
    input_tokens: totalTokens(usage) - usage.outputTokens,
    input_tokens_details: { cached_tokens: usage.cacheReadTokens, cache_write_tokens: usage.cacheWriteTokens },
    output_tokens: usage.outputTokens,
    output_tokens_details: { reasoning_tokens: 0 },
    total_tokens: totalTokens(usage),
  };
}
