import { z } from "zod";
import { messageOf } from "../core/errors.ts";
import { checkEmbeddingOptions } from "../tools/search/embeddings/options.ts";
import { amount, milliseconds, name } from "./schema-parts.ts";

const embeddings = z
  .strictObject({
    model: name.describe("The endpoint's name for it. With `local`, a model on Hugging Face or a folder."),
    baseUrl: name.optional().describe("An OpenAI-compatible API. It is sent the tools' descriptions and every query."),
    apiKey: z.string().optional().describe("The API's key, if it needs one."),
    headers: z.record(z.string(), z.string()).optional().describe("More headers for each request."),
    local: z.boolean().optional().describe("Run the model in this process, with @huggingface/transformers."),
    timeoutMs: milliseconds.optional().describe("How long a search waits for vectors. 30,000 by default."),
  })
  .superRefine((options, context) => {
    try {
      checkEmbeddingOptions("embeddings", options);
    } catch (error) {
      const message = messageOf(error).replace(/^`embeddings` /, "It ");
      context.addIssue({ code: "custom", message });
    }
  })
  .meta({
    description: "Rank tools by meaning as well as by words.",
    examples: [{ model: "nomic-embed-text", baseUrl: "http://127.0.0.1:11434/v1" }],
  });

export const search = z
  .strictObject({
    aboveTokens: amount.describe("Tools are deferred once their definitions pass so many tokens. 10,000 by default."),
    embeddings,
  })
  .partial()
  .meta({ description: "How the model finds tools among many.", examples: [{ aboveTokens: 20_000 }] });
