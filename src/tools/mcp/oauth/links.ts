import { randomBytes } from "node:crypto";
import { BoundedMap } from "../../../core/bounded-map.ts";
import type { Account } from "./account.ts";
import { type Authorization, type Login, PATIENCE_MINUTES, prepareLogin } from "./login.ts";
import { readAnswer } from "./redirect.ts";
import { loginFailure } from "./refusal.ts";

const MAX_PENDING = 1000;

interface Pending {
  account: Account;
  authorization: Authorization;
  expiresAt: number;
}

/** Logins whose browsers will come back to a server of ours. Each account has one at most, in this process only. */
export class PendingLinks {
  readonly #byState = new BoundedMap<string, Pending>(MAX_PENDING);
  /** By the path of an account's file, which is its identity. */
  readonly #states = new BoundedMap<string, string>(MAX_PENDING);

  /** Gives the URL for a person to open. Throws a `ToolError` with the cause. */
  async start(account: Account, request: { uri: string; scopes: readonly string[]; signal: AbortSignal }) {
    const state = randomBytes(32).toString("base64url");
    const authorization = await prepareLogin(account, request.scopes, request.signal)
      .then((authorize) => authorize({ uri: request.uri, state }))
      .catch((error: unknown) => Promise.reject(loginFailure(account.access, error)));
    const expiresAt = Date.now() + PATIENCE_MINUTES * 60_000;
    this.cancel(account);
    this.#states.set(account.file.path, state);
    this.#byState.set(state, { account, authorization, expiresAt });
    return { url: authorization.url, expiresAt };
  }

  /**
   * Takes the address that a browser came back to. Its `state` alone says whose account this is, and works once.
   * Gives nothing if no such login is waiting, and throws a `ToolError` if it fails.
   */
  async finish(address: string): Promise<(Login & { account: Account }) | undefined> {
    const state = new URL(address).searchParams.get("state") ?? "";
    const pending = this.#byState.get(state);
    const answer = readAnswer(address, state);
    if (!pending || typeof answer === "string") return undefined;
    this.#byState.delete(state);
    if (Date.now() >= pending.expiresAt) return undefined;
    const { account, authorization } = pending;
    try {
      return { ...(await authorization.finish(answer)), account };
    } catch (error) {
      throw loginFailure(account.access, error);
    }
  }

  cancel({ file }: Account): void {
    this.#byState.delete(this.#states.get(file.path) ?? "");
    this.#states.delete(file.path);
  }
}
