import { hash, randomBytes } from "node:crypto";
import { BoundedMap } from "../../../core/bounded-map.ts";
import { type Documents, rewrite } from "../../../core/shared.ts";
import type { Account } from "./account.ts";
import { finishLogin, type Login, PATIENCE_MINUTES, prepareLogin, type WaitingLogin } from "./login.ts";
import { readAnswer } from "./redirect.ts";
import { loginFailure } from "./refusal.ts";

const MAX_PENDING = 1000;
const PATIENCE_MS = PATIENCE_MINUTES * 60_000;

type LinkDocuments = Pick<Documents, "get" | "swap">;
type AccountFinder = (server: string, principal: string | undefined) => Promise<Account | undefined>;

interface Pending {
  server: string;
  principal: string | undefined;
  waiting: WaitingLogin;
  expiresAt: number;
}

/** Holds a `Pending`. Whoever reads the store does not learn the state. */
const stateKey = (state: string) => `link/state/${hash("sha256", state)}`;
/** Holds the `stateKey` of the account's one login that may still finish. */
const accountKey = ({ file }: Account) => `link/account/${file.name}`;

/** Logins whose browsers will come back to a server of ours: any of a cluster's, or else this one. Each account has one at most. */
export class PendingLinks {
  readonly #documents: LinkDocuments;
  readonly #accountOf: AccountFinder;

  constructor(accountOf: AccountFinder, documents: LinkDocuments = documentsInMemory()) {
    this.#accountOf = accountOf;
    this.#documents = documents;
  }

  /** Gives the URL for a person to open. Throws a `ToolError` with the cause. */
  async start(account: Account, request: { uri: string; scopes: readonly string[]; signal: AbortSignal }) {
    const state = randomBytes(32).toString("base64url");
    const { url, waiting } = await prepareLogin(account, request.scopes, request.signal)
      .then((authorize) => authorize({ uri: request.uri, state }))
      .catch((error: unknown) => Promise.reject(loginFailure(account.access, error)));
    const { name: server, principal } = account.access;
    const pending: Pending = { server, principal, waiting, expiresAt: Date.now() + PATIENCE_MS };
    await this.cancel(account);
    await this.#documents.swap(stateKey(state), undefined, JSON.stringify(pending), PATIENCE_MS);
    await rewrite(this.#documents, accountKey(account), () => stateKey(state), PATIENCE_MS);
    return { url, expiresAt: pending.expiresAt };
  }

  /**
   * Takes the address that a browser came back to. Its `state` alone says whose account this is, and works once.
   * Gives nothing if no such login is waiting, and throws a `ToolError` if it fails.
   */
  async finish(address: string): Promise<(Login & { account: Account }) | undefined> {
    const state = new URL(address).searchParams.get("state") ?? "";
    const [key, answer] = [stateKey(state), readAnswer(address, state)];
    if (typeof answer === "string") return undefined;
    const text = await this.#documents.get(key);
    if (text === undefined || !(await this.#documents.swap(key, text, undefined))) return undefined;
    const { server, principal, waiting, expiresAt }: Pending = JSON.parse(text);
    const account = await this.#accountOf(server, principal);
    if (!account || !(await this.#documents.swap(accountKey(account), key, undefined))) return undefined;
    if (Date.now() >= expiresAt) return undefined;
    try {
      return { ...(await finishLogin(account, waiting, answer)), account };
    } catch (error) {
      throw loginFailure(account.access, error);
    }
  }

  async cancel(account: Account): Promise<void> {
    const key = await this.#documents.get(accountKey(account));
    if (key !== undefined && (await this.#documents.swap(accountKey(account), key, undefined)))
      await rewrite(this.#documents, key, () => undefined);
  }
}

/** Nothing in it expires, but the oldest gives way. */
function documentsInMemory(): LinkDocuments {
  const texts = new BoundedMap<string, string>(2 * MAX_PENDING);
  return {
    get: async (key) => texts.get(key),
    async swap(key, from, to) {
      if (texts.get(key) !== from) return false;
      if (to === undefined) texts.delete(key);
      else texts.set(key, to);
      return true;
    },
  };
}
