import type { JsonObject } from "../core/json.ts";
import type { Model, ModelRequest } from "../core/model.ts";
import { checkProviders, type Providers } from "./config.ts";
import type { Env } from "./credentials.ts";
import { resolveEndpoint } from "./endpoint.ts";

export { BUILT_IN_PROVIDERS } from "./built-in.ts";
export { checkProviders, type ModelConfig, type ProviderConfig, type Providers } from "./config.ts";
export { providerSecrets } from "./credentials.ts";

/** The model named `provider/model`. Sends nothing. Throws a usage error for an unknown provider or a missing key. */
export async function loadModel(id: string, providers: Providers, env: Env): Promise<Model> {
  checkProviders(providers);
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
