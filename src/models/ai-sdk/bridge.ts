import type { LanguageModelV4 } from "@ai-sdk/provider";
import { FairleadError } from "../../core/errors.ts";
import { type Model, ModelError } from "../../core/model.ts";
import type { Providers } from "../config.ts";
import { sentence } from "../failures.ts";
import { pricingFor } from "../prices.ts";
import { maxUsdOf, providerToolsOf } from "../provider-tools.ts";
import { adaptSchema } from "../schema/adapt.ts";
import { cacheControlOf, callMaker } from "./call.ts";
import type { AiSdkModel } from "./detect.ts";
import { failureOf } from "./failures.ts";
import { identityOf } from "./identity.ts";
import { ReplyAssembler } from "./reply.ts";
import { readWarnings } from "./warnings.ts";

const VERSIONS = ["v2", "v3", "v4"];

/** Makes a `Model` of an AI SDK language model. It calls `doStream` itself, so the SDK's retries play no part. */
export async function bridge(model: AiSdkModel, providers: Providers): Promise<Model> {
  const { name, id, origin, priceList } = identityOf(model);
  if (!isSupported(model)) {
    const problem = `${id} follows version ${model.specificationVersion} of the AI SDK's specification`;
    throw new FairleadError(
      "usage",
      `${problem}. Use a provider package for AI SDK 5, 6 or 7 (${VERSIONS.join(", ")}).`,
    );
  }
  const config = providers[name]?.models?.[model.modelId] ?? {};
  const makeCall = callMaker(model, config, origin);
  const options = { cache_control: cacheControlOf(model, config) ?? null };
  const { price, contextWindow } = await pricingFor(priceList, model.modelId, { ...config, options });
  const warned = new Set<string>();

  return {
    id,
    contextWindow: config.contextWindow ?? contextWindow,
    maxOutputTokens: config.maxOutputTokens,
    maxImages: config.maxImages,
    maxProviderUsd: maxUsdOf(providerToolsOf(config)),
    price,
    adaptSchema,
    async *stream(request, abortSignal) {
      const assembler = new ReplyAssembler(config.providerTools);
      const ignoresEffort = request.effort !== undefined && (model as AiSdkModel).specificationVersion !== "v4";
      const warnings = ignoresEffort
        ? [`${id} ignores \`effort\`: set it in the model's \`options.providerOptions\`.`]
        : [];
      let hasBegun = false;
      try {
        const { stream } = await model.doStream({ ...makeCall(request), abortSignal });
        hasBegun = true;
        for await (const part of stream) {
          if (part.type === "error") throw part.error;
          if (part.type === "stream-start") warnings.push(...readWarnings(part.warnings, id));
          yield* assembler.take(part);
        }
      } catch (error) {
        throw error instanceof ModelError ? error : failureOf(error, hasBegun);
      }
      const reply = assembler.reply(origin);
      if (typeof reply === "string") {
        throw new ModelError(`The reply broke off: ${sentence(reply)}`, { transient: true });
      }
      const fresh = warnings.filter((warning) => !warned.has(warning));
      for (const warning of fresh) warned.add(warning);
      yield { type: "reply", reply: { ...reply, ...(fresh.length > 0 && { warnings: fresh }) } };
    },
  };
}

/** The earlier versions differ only in file data, usage and finish reasons, which are read and written for each. */
function isSupported(model: AiSdkModel): model is AiSdkModel & LanguageModelV4 {
  return VERSIONS.includes(model.specificationVersion);
}
