import type { FunctionDeclaration } from "@google/genai";
import type { JsonObject } from "../../core/json.ts";
import type { Message, ModelRequest, ToolDefinition, ToolsMessage } from "../../core/model.ts";
import { joinBody, member, memoize, withOptions } from "../body.ts";
import type { EncodedRequest, Settings } from "../protocol.ts";
import { computerUseOf, screenFor, withUnits } from "./computer.ts";
import { encodeMessage } from "./contents.ts";
import { wireName } from "./names.ts";
import { geminiSchema, responseSchema } from "./schema.ts";
import { isBeforeGemini3, thinkingFor } from "./traits.ts";

const responseSchemaOf = memoize((output: JsonObject) => responseSchema(output) ?? null);

export function geminiEncoder(settings: Settings): (request: ModelRequest) => EncodedRequest {
  const builtIn = settings.providerTools?.map(({ definition }) => definition) ?? [];
  const encode = memoize((message: Exclude<Message, ToolsMessage>) => Buffer.from(encodeMessage(message, settings)));
  const encodeTools = memoize((tools: readonly ToolDefinition[]) => {
    const screen = screenFor(settings, tools);
    const functionDeclarations = (screen ? tools.map(withUnits) : tools).map(declare);
    return member("tools", [
      ...(screen ? [{ computerUse: computerUseOf(screen, settings) }] : []),
      ...(tools.length > 0 ? [{ functionDeclarations }] : []),
      ...builtIn,
    ]);
  });

  return (request) => {
    const { instructions, messages, tools } = request;
    // A reply with calls is encoded with its results, since those decide what becomes of its safety decisions.
    const contents = messages.flatMap((message) =>
      message.role === "tools" || (message.role === "assistant" && message.calls.length > 0) ? [] : [encode(message)],
    );
    const system = { parts: [{ text: instructions.toWellFormed() }] };
    const members = [
      ...(tools.length + builtIn.length > 0 ? [encodeTools(tools)] : []),
      ...(instructions.trim() === "" ? [] : [member("systemInstruction", system)]),
    ];
    return { body: joinBody(fieldsOf(request, settings), members, contents, "contents") };
  };
}

function declare({ name, description, inputSchema }: ToolDefinition): FunctionDeclaration {
  return { name: wireName(name), ...(description && { description }), parametersJsonSchema: geminiSchema(inputSchema) };
}

function fieldsOf(request: ModelRequest, settings: Settings): JsonObject {
  const { tools, effort, outputSchema, maxOutputTokens = settings.maxOutputTokens } = request;
  const { model, options, providerTools, strict, traits } = settings;
  const isOld = isBeforeGemini3(model);
  const hasTools = tools.length > 0 || providerTools !== undefined;
  const responseJsonSchema = strict && outputSchema && !(isOld && hasTools) && responseSchemaOf(outputSchema);
  const thinkingConfig = thinkingFor(model, traits?.setsThinking ? undefined : effort);
  const generationConfig = {
    ...(maxOutputTokens !== undefined && { maxOutputTokens }),
    ...(thinkingConfig && { thinkingConfig }),
    ...(responseJsonSchema && { responseMimeType: "application/json", responseJsonSchema }),
  };
  // The Gemini API mixes its own tools with functions only when asked to show their calls. Vertex refuses the field.
  const isMixed = tools.length > 0 && providerTools !== undefined && !isOld && !traits?.isVertex;
  const defaults = { generationConfig, ...(isMixed && { toolConfig: { includeServerSideToolInvocations: true } }) };
  return withOptions(defaults, options);
}
