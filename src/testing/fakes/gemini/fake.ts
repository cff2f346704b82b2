import type { JsonObject } from "../../../core/json.ts";
import { objectOf, objectsOf, textOf } from "../../../models/fields.ts";
import { startFake } from "../server.ts";
import type { Dialect, FakeOptions, FakeProvider, FakeScript } from "../types.ts";
import { answer, frame } from "./answer.ts";
import { checkGeminiRequest, modelOf } from "./rules.ts";
import { NO_SIGNATURE, Signer } from "./signatures.ts";

const STATUSES: Record<number, string> = {
  400: "INVALID_ARGUMENT",
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  429: "RESOURCE_EXHAUSTED",
  503: "UNAVAILABLE",
};

/**
 * A Gemini server on loopback that answers from a script, and refuses what the real one refuses. It serves Vertex's
 * paths too. A call with the id `""` is sent without one, and a provider call is a Google Search for its `query`.
 */
export function fakeGemini(script: FakeScript, options: FakeOptions = {}): Promise<FakeProvider> {
  const signer = new Signer();
  // The model is named in the path, and not in the body.
  const models = new WeakMap<JsonObject, string>();
  const dialect: Dialect = {
    api: "google",
    basePath: "/v1beta",
    limits: { images: 3000, bytes: 20_000_000 },
    path: /^\/v1(alpha|beta1?)?\/(.*publishers\/google\/)?(models|tunedModels)\/[^/]+:streamGenerateContent$/,
    messages: ({ contents }) =>
      objectsOf(contents).map((content) => (content.role === "model" ? { ...content, role: "assistant" } : content)),
    check(request) {
      models.set(request.body, modelOf(request));
      checkGeminiRequest(request, options, signer);
    },
    view,
    binding: (body) => models.get(body),
    opaque: ({ parts }) =>
      objectsOf(parts).flatMap(({ thoughtSignature = NO_SIGNATURE }) =>
        thoughtSignature === NO_SIGNATURE ? [] : [thoughtSignature],
      ),
    answer: (turn, body) => answer(turn, models.get(body) ?? "", signer),
    overflow: (tokens, window) =>
      errorBody(400, `The input token count (${tokens}) exceeds the maximum number of tokens allowed (${window}).`),
    frame,
    errorBody,
  };
  return startFake(dialect, script, options);
}

function view(messages: JsonObject[]): ReturnType<Dialect["view"]> {
  const turn = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  const responses = turn.flatMap(({ parts }) => objectsOf(parts)).filter(({ functionResponse }) => functionResponse);
  // A content that ends in media carries results, and is not the user's.
  const said = messages.filter(({ role }) => role === "user").map(({ parts }) => objectsOf(parts).at(-1)?.text);
  return {
    results: responses.map(({ functionResponse }) => {
      const { output, error, content } = objectOf(objectOf(functionResponse).response);
      return textOf(output ?? error ?? content);
    }),
    lastUserText: said.findLast((text) => typeof text === "string") ?? "",
  };
}

function errorBody(code: number, message: string): JsonObject {
  return { error: { code, message, status: STATUSES[code] ?? "INTERNAL" } };
}
