import { type ApiRequest, type Credentials, send } from "./http.ts";
import type { AccessTokens } from "./oauth.ts";
import { connectionError } from "./response.ts";

/** Sends a request with the fixed credentials, and with an access token where there is an OAuth client. */
export async function sendAuthorized(
  request: ApiRequest,
  { fixed, tokens }: { fixed: Credentials; tokens: AccessTokens | undefined },
  signal: AbortSignal,
): Promise<Response> {
  async function attempt(): Promise<Response> {
    const token = await tokens?.get();
    const header = [...fixed.header];
    if (token) header.push(["authorization", `Bearer ${token}`]);
    const response = await send(request, { ...fixed, header }, signal).catch((error: unknown) => {
      throw signal.aborted ? error : connectionError(request.url.origin, error);
    });
    if (token && response.status === 401) tokens?.discard(token);
    return response;
  }

  const response = await attempt();
  if (response.status !== 401 || !tokens) return response;
  // A token can be revoked before it expires. A 401 is a refusal, so one more try is safe.
  await response.body?.cancel().catch(() => {});
  return attempt();
}
