import { fetchToken, OAuthError, refreshAuthorization } from "@modelcontextprotocol/client";
import type { Account } from "./account.ts";
import { discover } from "./discovery.ts";
import { GrantProvider, readTokens } from "./provider.ts";
import { AccessRefusal, accessRefusal } from "./refusal.ts";
import type { Challenge, Grant, Saved, Tokens } from "./token-file.ts";

/** The errors of a token endpoint that no repeat will mend. */
const REFUSED =
  /^(invalid_(request|client|grant|scope|target|token)|unauthorized_client|unsupported_.*|access_denied)$/;

/** A machine's token is not used once the config asks for other scopes. */
export function tokensIn({ isMachine, options }: Account, { grant }: Saved): Tokens | undefined {
  const isOutdated = isMachine && options.scopes?.length && options.scopes.join(" ") !== grant?.scope;
  return isOutdated ? undefined : grant?.tokens;
}

/**
 * Replaces the tokens in `spent`, with no person. If another call or process already has, its tokens are taken, so a
 * refresh token is only ever sent once. It cannot be cancelled: that could lose a rotated token on its way back.
 * Gives nothing where only a login would help, and otherwise throws only an `AccessRefusal`.
 */
export async function renew(account: Account, spent?: Tokens, challenge?: Challenge): Promise<Tokens | undefined> {
  try {
    return await account.file.edit(async (saved, save) => {
      const current = tokensIn(account, saved);
      const isReplaced = current?.access !== spent?.access || current?.expiresAt !== spent?.expiresAt;
      if (current && isReplaced && Date.now() < (current.expiresAt ?? Infinity)) return current;
      const latest = challenge ?? saved.challenge;
      const grant = account.isMachine
        ? await grantToMachine(account, latest ?? {}, saved.grant)
        : saved.grant && (await refresh(account, saved.grant));
      if (grant) await save({ grant, challenge: latest });
      return grant?.tokens;
    });
  } catch (error) {
    throw accessRefusal(error) ?? failure(account, error);
  }
}

export async function grantToMachine(account: Account, challenge: Challenge, earlier?: Grant): Promise<Grant> {
  const discovery = await discover(account, challenge, earlier);
  const { info, resource, scopes } = discovery;
  const scope = scopes.join(" ") || undefined;
  const provider = new GrantProvider(account, discovery);
  const request = { metadata: info.authorizationServerMetadata, resource, scope, fetchFn: account.fetch };
  const tokens = await fetchToken(provider, info.authorizationServerUrl, request);
  return { ...provider.grantOf(tokens, scope), isMachine: true };
}

async function refresh(account: Account, grant: Grant): Promise<Grant | undefined> {
  const { authority, resource, client = account.ownClient, tokens } = grant;
  if (!client || tokens?.refresh === undefined) return undefined;
  try {
    const renewed = await refreshAuthorization(authority.issuer, {
      metadata: { ...authority, authorization_endpoint: "", response_types_supported: [] },
      clientInformation: client,
      refreshToken: tokens.refresh,
      resource,
      addClientAuthentication: account.signAssertion,
      fetchFn: account.fetch,
    });
    return { ...grant, tokens: readTokens(renewed) };
  } catch (error) {
    // A client that the config names may only have the wrong secret, which is no reason to lose the login.
    const isEnded = (code: string) => code === "invalid_grant" || (code === "invalid_client" && !account.ownClient);
    if (error instanceof OAuthError && isEnded(error.code)) return { ...grant, tokens: undefined };
    throw error;
  }
}

function failure({ access, ownClient, isMachine }: Account, error: unknown): AccessRefusal {
  const cause = access.describe(error);
  const login = `run \`${access.command("login")}\``;
  if (!(error instanceof OAuthError && REFUSED.test(error.code))) {
    return new AccessRefusal(
      `No token could be had: ${cause}.${isMachine ? "" : ` If this lasts, ${login}.`}`,
      "transient",
    );
  }
  const fixes = [ownClient && "check the server's `oauth` settings", !isMachine && login].filter(Boolean);
  return new AccessRefusal(
    `The authorization server refused a token (${error.code}): ${cause}. To mend it, ${fixes.join(", or ")}.`,
  );
}
