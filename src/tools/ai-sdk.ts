import type { StandardSchemaV1 } from "@standard-schema/spec";
import { isJsonObject, isRecord, toJson } from "../core/json.ts";
import { isStandardSchema, type Schema } from "../core/schema/schema.ts";
import type { CallContext } from "../core/tool-context.ts";
import { ToolResult } from "../core/tool-result.ts";
import type { LeafTool } from "../core/tool.ts";

/** The part of an AI SDK tool that is needed to accept one, so that `ai` need not be installed. */
export interface AiSdkTool {
  inputSchema: unknown;
  execute?: unknown;
  /** Keeps our own tools, whose context is checked, from passing as one of these. */
  kind?: never;
}

interface Executable extends AiSdkTool {
  description?: string | ((options: { context: unknown }) => string);
  needsApproval?: boolean | ((input: unknown, options: object) => boolean | PromiseLike<boolean>);
  execute(input: unknown, options: object): unknown;
  toModelOutput?(options: { toolCallId: string; input: unknown; output: unknown }): unknown;
}

export function isAiSdkTool(value: unknown): value is Executable {
  return isRecord(value) && "inputSchema" in value && typeof value.execute === "function";
}

/** An AI SDK tool declares no effect, so it is a write. It gets the run's context, and an empty `messages`. */
export async function fromAiSdk(source: Executable, context: unknown): Promise<LeafTool> {
  const { description = "", needsApproval } = source;
  const optionsFor = (call: CallContext) => ({
    toolCallId: call.callId,
    messages: [],
    context: call.context,
    experimental_context: call.context,
  });
  return {
    kind: "leaf",
    effect: "write",
    description: typeof description === "function" ? description({ context }) : description,
    ...(await schemaOf(source.inputSchema)),
    needsApproval:
      typeof needsApproval === "function" ? (input, call) => needsApproval(input, optionsFor(call)) : needsApproval,
    async execute(input, call) {
      const output = await lastValue(await source.execute(input, { ...optionsFor(call), abortSignal: call.signal }));
      const shown = await source.toModelOutput?.({ toolCallId: call.callId, input, output });
      return isRecord(shown) ? new ToolResult(output, textOf(shown.value)) : output;
    },
  };
}

/** A Standard Schema, or what the SDK's `jsonSchema()`, `zodSchema()` and `lazySchema()` return. */
async function schemaOf(given: unknown): Promise<Pick<LeafTool, "inputSchema" | "jsonSchema">> {
  if (isStandardSchema(given)) return { inputSchema: given };
  if (typeof given === "function") return schemaOf(given());
  if (!isRecord(given)) throw new TypeError("its `inputSchema` is not a schema");
  if (!("jsonSchema" in given)) return { inputSchema: given };
  const jsonSchema = toJson(await given.jsonSchema);
  if (!isJsonObject(jsonSchema)) throw new TypeError("its JSON Schema is not an object");
  const { validate } = given;
  return typeof validate === "function"
    ? { inputSchema: asStandardSchema((value) => validate(value)), jsonSchema }
    : { inputSchema: jsonSchema };
}

function asStandardSchema(check: (value: unknown) => unknown): Schema {
  const validate = async (value: unknown): Promise<StandardSchemaV1.Result<unknown>> => {
    const result = await check(value);
    if (isRecord(result) && result.success) return { value: result.value };
    const error = isRecord(result) && isRecord(result.error) ? result.error : {};
    return { issues: Array.isArray(error.issues) ? error.issues : [{ message: String(error.message) }] };
  };
  return { "~standard": { version: 1, vendor: "ai", validate } };
}

/** A streaming tool's result is the last value that it yields. */
async function lastValue(result: unknown): Promise<unknown> {
  if (!isAsyncIterable(result)) return result;
  let last: unknown;
  for await (const value of result) last = value;
  return last;
}

function isAsyncIterable(value: unknown): value is AsyncIterable<unknown> {
  return isRecord(value) && Symbol.asyncIterator in value;
}

function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  const isContent =
    Array.isArray(value) && value.length > 0 && value.every((part) => isRecord(part) && part.type === "text");
  return isContent ? value.map((part: { text: string }) => part.text).join("\n") : JSON.stringify(toJson(value));
}
