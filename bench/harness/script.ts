// What the mock model says, and what it expects to be sent.
import { CALLED_TOOL, itemOf, PADDING, resultOf, TOOL_COUNT } from "../worker/tools.ts";

export const FINAL_TEXT = "done";

/** The model makes `perTurn` calls a turn until a request holds `calls` results, and then answers. */
export interface Script {
  calls: number;
  perTurn: number;
}

const RESULT_MARK = Buffer.from('"role":"tool"');

/** Counts without parsing, so that the mock takes little of the machine. */
export function resultsIn(body: Buffer): number {
  let count = 0;
  for (let at = body.indexOf(RESULT_MARK); at >= 0; at = body.indexOf(RESULT_MARK, at + 1)) count++;
  return count;
}

interface Request {
  stream?: boolean;
  tools?: unknown[];
  messages: { role: string; content: unknown }[];
}

const parse = (body: Buffer): Request => JSON.parse(body.toString());
const resultsOf = ({ messages }: Request) =>
  messages.filter(({ role }) => role === "tool").map(({ content }) => JSON.stringify(content));

/** Whether a request streams, offers every tool, and holds each result whole and in order. */
export function isWhole(body: Buffer): boolean {
  const request = parse(body);
  return (
    request.stream === true &&
    request.tools?.length === TOOL_COUNT &&
    resultsOf(request).every((result, index) => result.includes(resultOf(itemOf(index))))
  );
}

/** How many calls a request answers with something other than what the tool returns. */
export const resultsWithheld = (body: Buffer) =>
  resultsOf(parse(body)).filter((text) => !text.includes(PADDING)).length;

/** A streamed Chat Completions reply. `serial` gives each request's calls new ids, as a real model does. */
export function replyTo(script: Script, results: number, serial: number): string {
  const isFinal = results >= script.calls;
  const deltas = isFinal
    ? halves(FINAL_TEXT).map((content) => ({ content }))
    : Array.from({ length: script.perTurn }, (_, index) => callDeltas(index, itemOf(results + index), serial)).flat();
  const chunks = [
    ...[{ role: "assistant", content: "" }, ...deltas].map((delta) => choice(delta, null)),
    choice({}, isFinal ? "stop" : "tool_calls"),
    { choices: [], usage: { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 } },
  ];
  const common = { id: `chatcmpl-${serial}`, object: "chat.completion.chunk", created: 1, model: "mock" };
  const events = [...chunks.map((chunk) => JSON.stringify({ ...common, ...chunk })), "[DONE]"];
  return events.map((data) => `data: ${data}\n\n`).join("");
}

function callDeltas(index: number, text: string, serial: number): object[] {
  const parts = [
    { id: `call_${serial}_${index}`, type: "function", function: { name: CALLED_TOOL, arguments: "" } },
    ...halves(JSON.stringify({ text })).map((half) => ({ function: { arguments: half } })),
  ];
  return parts.map((part) => ({ tool_calls: [{ index, ...part }] }));
}

const choice = (delta: object, reason: string | null) => ({ choices: [{ index: 0, delta, finish_reason: reason }] });
const halves = (text: string) => [text.slice(0, text.length / 2), text.slice(text.length / 2)];
