import type { AgentModel } from "../core/ensemble.ts";
import type { JsonObject } from "../core/json.ts";
import type { Model, ModelRequest } from "../core/model.ts";
import type { AiSdkModel } from "./ai-sdk/detect.ts";
import { checkProviders, type Providers } from "./config.ts";
import type { Env } from "./credentials.ts";
import { resolveEndpoint } from "./endpoint.ts";
import { loadModelChoice, type ModelChoice } from "./ensembles/load.ts";

export { BUILT_IN_PROVIDERS } from "./built-in.ts";
export { checkProviders, type ModelConfig, type ProviderConfig, type Providers } from "./config.ts";
export { providerSecrets } from "./credentials.ts";

/** Sends nothing. Throws a usage error for an unknown provider or a missing key. */
export function loadAgentModel(choice: ModelChoice, providers: Providers, env: Env): Promise<AgentModel> {
  return loadModelChoice(choice, (model) => loadModel(model, providers, env));
}

export async function loadModel(id: string | AiSdkModel, providers: Providers, env: Env): Promise<Model> {
  checkProviders(providers);
  if (typeof id !== "string") return (await import("./ai-sdk/bridge.ts")).bridge(id, providers);
  const endpoint = resolveEndpoint(id, providers, env);
  const { createModel } = await import("./http-model.ts");
  return createModel(endpoint, env);
}

/** The body that was sent for this request, from a model's journaled settings alone. `undefined` for foreign settings. */
export async function renderRequest(
  settings: JsonObject | undefined,
  request: ModelRequest,
): Promise<string | undefined> {
  const { renderBody } = await import("./http-model.ts");
  return renderBody(settings, request);
}
