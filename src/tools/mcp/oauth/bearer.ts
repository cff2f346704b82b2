import type { FetchLike } from "@modelcontextprotocol/client";
import { FairleadError } from "../../../core/errors.ts";
import type { Account } from "./account.ts";
import { readChallenge, scopesIn } from "./discovery.ts";
import { AccessRefusal } from "./refusal.ts";
import { renew, tokensIn } from "./renew.ts";
import type { Challenge, Tokens } from "./token-file.ts";

/**
 * A `fetch` that carries the account's token, and renews it. It never involves a person: what only a login would mend
 * is thrown as an `AccessRefusal`. A request is sent again only after a 401, which says that it was not acted on.
 * The token is read for each request, so a login or logout elsewhere takes effect at once.
 */
export function bearerFetch(account: Account, transport: FetchLike = fetch): FetchLike {
  const renewals = new Map<string | undefined, Promise<Tokens | undefined>>();
  let hasBeenServed = false;

  /** Calls that hold the same token share one attempt, and its failure. */
  function replace(spent: Tokens | undefined, challenge?: Challenge): Promise<Tokens | undefined> {
    const key = spent?.access;
    const renewal = renewals.get(key) ?? renew(account, spent, challenge).finally(() => renewals.delete(key));
    renewals.set(key, renewal);
    return renewal;
  }

  async function freshTokens(): Promise<Tokens | undefined> {
    const tokens = await storedTokens(account);
    const isRenewable = account.isMachine || tokens?.refresh !== undefined;
    if (!tokens || !isRenewable || Date.now() < (tokens.renewAt ?? Infinity)) return tokens;
    return replace(tokens).catch((error: unknown) =>
      Date.now() < (tokens.expiresAt ?? 0) ? tokens : Promise.reject(error),
    );
  }

  return async (url, init) => {
    if (new URL(url).origin !== account.url.origin) return fetch(url, init);
    const send = (tokens: Tokens | undefined) => {
      const headers = new Headers(init?.headers);
      if (tokens) headers.set("authorization", `Bearer ${tokens.access}`);
      return transport(url, { ...init, headers });
    };
    // A session is ended as the process exits, which would cut a refresh short.
    if (init?.method === "DELETE") return send(await storedTokens(account));
    const tokens = await freshTokens();
    // Without a token, a server might answer as whoever the shared headers stand for.
    if (!tokens && account.options.perPrincipal) throw await loginRefusal(account);
    let response = await send(tokens);
    if (response.status === 401 && (account.isMachine || (await storedTokens(account)))) {
      discard(response);
      const renewed = await replace(tokens, readChallenge(response));
      if (renewed) response = await send(renewed);
    }
    const challenge = response.status === 401 || response.status === 403 ? readChallenge(response) : undefined;
    if (challenge?.error === "insufficient_scope") {
      discard(response);
      throw scopeRefusal(account, scopesIn(challenge.scope));
    }
    if (challenge && response.status === 401) {
      discard(response);
      // A server that guards only some requests will not show this challenge to the login, which calls no tool.
      if (hasBeenServed && challenge.resourceMetadataUrl) await remember(account, challenge);
      throw await loginRefusal(account);
    }
    hasBeenServed ||= response.ok;
    return response;
  };
}

async function storedTokens(account: Account): Promise<Tokens | undefined> {
  try {
    return tokensIn(account, await account.file.read());
  } catch (error) {
    const problem = `The login cannot be read: ${account.access.describe(error)}.`;
    if (error instanceof FairleadError) throw new AccessRefusal(problem, "transient");
    throw new AccessRefusal(`${problem} Check who owns that file.`);
  }
}

function discard(response: Response): void {
  response.body?.cancel().catch(() => {});
}

async function remember({ file }: Account, challenge: Challenge): Promise<void> {
  await file.edit((saved, save) => save({ ...saved, challenge })).catch(() => {});
}

async function loginRefusal({ access, file, isMachine, options }: Account): Promise<AccessRefusal> {
  const { grant } = await file.read();
  if (options.perPrincipal) {
    const lapse = grant ? "The login has expired or was withdrawn. " : "";
    return new AccessRefusal(lapse + access.notLinked);
  }
  if (isMachine)
    return new AccessRefusal("A new token was not accepted (HTTP 401). Check the server's `oauth` settings.");
  const run = `Run \`${access.command("login")}\``;
  return new AccessRefusal(
    grant
      ? `The login has expired or was withdrawn (HTTP 401). ${run}.`
      : `A login is needed (HTTP 401). ${run}, or give the server valid credentials in \`headers\`.`,
  );
}

function scopeRefusal({ access, isMachine }: Account, scopes: string[]): AccessRefusal {
  const needed = scopes.length > 0 ? `the scope ${scopes.join(" ")}` : "a scope, which the server does not name";
  const fix = isMachine
    ? "Add it to the server's `oauth.scopes`"
    : `To grant it, run \`${access.command("login", scopes.length > 0 ? scopes : ["SCOPE"])}\``;
  return new AccessRefusal(`The request was refused: it needs ${needed}. ${fix}.`);
}
