import { isRecord } from "../../core/json.ts";
import type { AiSdkModel } from "./detect.ts";

/** The price lists of providers whose AI SDK name differs from the list's. */
const PRICE_LISTS = new Map([
  ["amazon-bedrock", "aws"],
  ["bedrock", "aws"],
  ["vertex", "google"],
  ["googleVertex", "google"],
  ["togetherai", "together"],
  ["xai", "x-ai"],
]);

export interface Identity {
  /** The key in `providers`: `anthropic` for the AI SDK's `anthropic.messages`. */
  name: string;
  /** `name/model`. */
  id: string;
  origin: string;
  priceList: string;
}

export function identityOf(model: AiSdkModel): Identity {
  const { provider, modelId } = model;
  const [name = provider] = provider.split(".");
  const origin = ["ai-sdk", provider, addressOf(model), modelId].join(" ");
  return { name, id: `${name}/${modelId}`, origin, priceList: PRICE_LISTS.get(name) ?? name };
}

/** The specification has no address, but Vercel's providers keep one in `config`. It tells two servers apart. */
function addressOf(model: AiSdkModel): string {
  try {
    const { baseURL, baseUrl, url } = "config" in model && isRecord(model.config) ? model.config : {};
    const source = baseURL ?? baseUrl ?? url;
    const address = new URL(
      String(typeof source === "function" ? source({ path: "", modelId: model.modelId }) : source),
    );
    return address.origin + address.pathname;
  } catch {
    return "-";
  }
}
