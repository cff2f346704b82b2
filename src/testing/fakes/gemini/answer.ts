import { isJsonObject, type JsonObject } from "../../../core/json.ts";
import { totalTokens } from "../../../core/model.ts";
import { parseArguments } from "../../../core/schema/arguments.ts";
import { textOf } from "../../../models/fields.ts";
import { pieces } from "../pieces.ts";
import type { Dialect, FullTurn } from "../types.ts";
import { isOld } from "./rules.ts";
import type { Signer } from "./signatures.ts";

const REASONS = { stop: "STOP", length: "MAX_TOKENS", refusal: "SAFETY", pause: "CONTINUATION" };

/** Calls come whole, and the first is signed. In a reply with none, the signature comes last, on empty text. */
export function answer(turn: FullTurn, model: string, signer: Signer): ReturnType<Dialect["answer"]> {
  const { text, reasoning, providerCalls = [], finish = "stop", usage } = turn;
  const calls = turn.calls.flatMap(({ id, tool, arguments: written }) => {
    const args = objectText(written);
    return args === undefined ? [] : [{ functionCall: { ...(id !== "" && { id }), name: tool }, args }];
  });
  const malformed = turn.calls.find((call) => objectText(call.arguments) === undefined);
  const signed = (part: JsonObject) => ({ ...part, thoughtSignature: signer.sign(model, part) });
  const signsCall = reasoning !== undefined || !isOld(model);
  const callParts = calls.map(({ functionCall }, index) =>
    index === 0 && signsCall ? signed({ functionCall }) : { functionCall },
  );
  const last = calls.length === 0 && reasoning !== undefined ? signed({ text: "" }) : { text: "" };

  const promptTokenCount = totalTokens(usage) - usage.outputTokens;
  const thoughtsTokenCount = reasoning ? Math.floor(usage.outputTokens / 2) : 0;
  const chunk = (part: JsonObject, ending?: JsonObject): JsonObject => ({
    candidates: [{ content: { role: "model", parts: [part] }, index: 0, ...ending }],
    usageMetadata: {
      promptTokenCount,
      ...(ending && {
        cachedContentTokenCount: usage.cacheReadTokens,
        candidatesTokenCount: usage.outputTokens - thoughtsTokenCount,
        thoughtsTokenCount,
        totalTokenCount: totalTokens(usage),
      }),
    },
    modelVersion: model,
  });
  const webSearchQueries = providerCalls.map(({ input }) => textOf(input?.query));
  const events = [
    ...pieces(reasoning).map((piece) => chunk({ text: piece, thought: true })),
    ...pieces(text).map((piece) => chunk({ text: piece })),
    ...callParts.map((part, index) =>
      // The arguments go in as text, so that a script can send what no parser would write.
      frame(chunk(part)).replace('"functionCall":{', (opening) => `${opening}"args":${calls[index]?.args},`),
    ),
    chunk(last, {
      finishReason: malformed ? "MALFORMED_FUNCTION_CALL" : REASONS[finish],
      ...(malformed && { finishMessage: `Malformed function call: ${malformed.tool}(${malformed.arguments}` }),
      ...(providerCalls.length > 0 && { groundingMetadata: { webSearchQueries } }),
    }),
  ];
  return { events, message: { parts: [...callParts, last] } };
}

export function frame(event: JsonObject): string {
  return `data: ${JSON.stringify(event)}\r\n\r\n`;
}

/** Gemini sends arguments as an object, or not at all. */
function objectText(written: string): string | undefined {
  try {
    if (isJsonObject(JSON.parse(written))) return written.replace(/[\r\n]/g, " ");
  } catch {
    // It may still be empty, which stands for no arguments.
  }
  const parsed = parseArguments(written);
  return parsed.problem === undefined ? JSON.stringify(parsed.value) : undefined;
}
