import { messageOf, ToolError } from "../../core/errors.ts";
import { classify } from "../../core/failure.ts";
import { isRecord, readAsJson } from "../../core/json.ts";
import type { Secrets } from "../../core/secrets.ts";
import { NO_CREDENTIALS, readBytes, send } from "./http.ts";
import type { OpenApiAuth } from "./options.ts";
import { readText, statusError } from "./response.ts";
import { clientToken } from "./secrets.ts";

type Client = Extract<OpenApiAuth, { type: "oauth2" }>;

const TIMEOUT_MS = 15_000;
const MAX_BYTES = 100_000;
/** The share of a token's life after which a new one is fetched. */
const RENEW_AT = 0.9;

/** Access tokens from the client credentials grant. They are kept in memory only, and fetched one at a time. */
export class AccessTokens {
  readonly #client: Client;
  readonly #secrets: Secrets;
  #current: { token: string; renewAt: number } | undefined;
  #pending: Promise<string> | undefined;

  /** Each token is added to `secrets`. */
  constructor(client: Client, secrets: Secrets) {
    this.#client = client;
    this.#secrets = secrets;
  }

  /** A failure is always definite, since the call itself was not sent. */
  async get(): Promise<string> {
    if (this.#current && Date.now() < this.#current.renewAt) return this.#current.token;
    try {
      return await (this.#pending ??= this.#fetch().finally(() => (this.#pending = undefined)));
    } catch (error) {
      const { kind, retryAfterMs } = classify(error, Date.now());
      const message = `Not sent: ${new URL(this.#client.tokenUrl).origin} gave no access token: ${messageOf(error)}`;
      throw new ToolError(message, { kind: kind === "transient" ? kind : "permission", retryAfterMs });
    }
  }

  /** The API refused this token. */
  discard(token: string): void {
    if (this.#current?.token === token) this.#current = undefined;
  }

  async #fetch(): Promise<string> {
    const { tokenUrl, clientId, clientSecret, scopes = [], audience, sendIn } = this.#client;
    const form = new URLSearchParams({
      grant_type: "client_credentials",
      ...(scopes.length > 0 && { scope: scopes.join(" ") }),
      ...(audience !== undefined && { audience }),
      ...(sendIn === "body" && { client_id: clientId, client_secret: clientSecret }),
    });
    const headers = new Headers({ accept: "application/json", "content-type": "application/x-www-form-urlencoded" });
    if (sendIn !== "body") headers.set("authorization", `Basic ${clientToken(this.#client)}`);
    const askedAt = Date.now();
    const request = { method: "POST", url: new URL(tokenUrl), headers, body: Buffer.from(form.toString()) };
    const response = await send(request, NO_CREDENTIALS, AbortSignal.timeout(TIMEOUT_MS));
    const { bytes } = await readBytes(response, MAX_BYTES);
    if (!response.ok) throw statusError(response, readText(bytes, "", this.#secrets).text);
    // Not redacted, since a server may issue the same token again.
    const answer: unknown = readAsJson(bytes.toString());
    const { access_token: token, expires_in: seconds } = isRecord(answer) ? answer : {};
    if (typeof token !== "string" || !/^[!-~]+$/.test(token)) throw new Error("its answer has no `access_token`.");
    this.#secrets.add([token]);
    this.#current = { token, renewAt: askedAt + (Number(seconds) || Infinity) * 1000 * RENEW_AT };
    return token;
  }
}
