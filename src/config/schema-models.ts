import { z } from "zod";
import type { DraftCheck } from "../core/ensemble.ts";
import { isRecord } from "../core/json.ts";
import type { Model } from "../core/model.ts";
import { type AiSdkModel, isAiSdkModel } from "../models/ai-sdk/detect.ts";
import { APIS } from "../models/built-in.ts";
import type { ModelChoice } from "../models/ensembles/load.ts";
import type { Ballot } from "../models/ensembles/vote.ts";
import { amount, codeOnly, count, isFunction, json, name } from "./schema-parts.ts";

const members = (description: string) =>
  z
    .array(z.lazy(() => modelChoice))
    .min(2)
    .meta({ description, examples: [["ollama/qwen3", "anthropic/claude-sonnet-5-5"]] });

export const modelChoice: z.ZodType<ModelChoice> = z
  .union([
    name,
    codeOnly<Model | AiSdkModel>((value) => isAiSdkModel(value) || (isRecord(value) && isFunction(value.stream))),
    z.strictObject({ fallback: members("Each is asked in turn while those before it have an outage.") }),
    z.strictObject({
      cascade: members("Cheapest first. A draft that fails its checks goes to the next."),
      check: codeOnly<DraftCheck>(isFunction).optional(),
    }),
    z.strictObject({
      vote: members("All are asked, and the reply that most give is taken."),
      ballot: codeOnly<Ballot>(isFunction).optional(),
    }),
  ])
  .meta({
    id: "model",
    description: "provider/model, or a model made of models.",
    examples: ["anthropic/claude-sonnet-5-5"],
  });

const providerTool = z.strictObject({
  definition: z.record(z.string(), json).meta({
    description: "As the provider's API takes it.",
    examples: [{ type: "web_search_20250305", name: "web_search" }],
  }),
  usdPerCall: amount.describe("What the provider charges for one call."),
  maxUses: count.describe("In one request. 5 by default.").optional(),
});

const model = z
  .strictObject({
    contextWindow: count.describe("In tokens."),
    maxOutputTokens: count.describe("The longest reply."),
    usdPerMTok: z
      .strictObject({ input: amount, output: amount, cacheRead: amount.optional(), cacheWrite: amount.optional() })
      .meta({ description: "Dollars per million tokens.", examples: [{ input: 2, output: 8 }] }),
    images: z.boolean().describe("False for a model that takes no images."),
    files: z.boolean().describe("Whether the model takes PDFs."),
    strict: z.boolean().describe("Whether to ask the provider to enforce schemas."),
    serverCompaction: z.boolean().describe("Whether the provider compacts a long history and clears old results."),
    providerTools: z.array(providerTool).describe("Tools that the provider runs. Their calls do not pass the gate."),
    nativeTools: z.boolean().describe("False offers the shell and file tools to Claude as ordinary functions."),
    computerUse: z.boolean().describe("Whether the browser and the desktop are offered as the provider's own tools."),
    maxImages: z.int().positive().describe("The most images in one request."),
    options: z.record(z.string(), json).describe("More fields for the request body, such as `temperature`."),
  })
  .partial();

export const provider = z
  .strictObject({
    api: z.string().meta({ description: '"openai-chat" by default.', enum: [...APIS] }),
    baseUrl: z.string().meta({ description: "Where the API is served.", examples: ["http://127.0.0.1:8080/v1"] }),
    apiKey: z.string().meta({ description: "Best given as a variable.", examples: ["${LOCAL_KEY}"] }),
    headers: z.record(z.string(), z.string()).describe("Sent with every request."),
    client: codeOnly<object>(isRecord),
    models: z.record(z.string(), model).describe("Sizes and prices, by model."),
  })
  .partial();
