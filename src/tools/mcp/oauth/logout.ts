import { selectClientAuthMethod } from "@modelcontextprotocol/client";
import type { Account } from "./account.ts";
import type { Grant } from "./token-file.ts";

export interface Logout {
  wasSignedIn: boolean;
  /** The authorization server confirmed that the tokens no longer work. */
  revoked: boolean;
}

/** Deletes the login, whether or not it can be revoked. */
export async function logout(account: Account): Promise<Logout> {
  if (!(await account.file.exists())) return { wasSignedIn: false, revoked: false };
  const grant = await account.file.edit(async (saved, save) => {
    await save(undefined);
    return saved.grant;
  });
  if (!grant?.tokens) return { wasSignedIn: false, revoked: false };
  const tokens = Object.entries({ refresh_token: grant.tokens.refresh, access_token: grant.tokens.access });
  const outcomes = await Promise.all(
    tokens.flatMap(([hint, token]) => (token ? [revoke(account, grant, token, hint).catch(() => false)] : [])),
  );
  return { wasSignedIn: true, revoked: outcomes.every(Boolean) };
}

/** RFC 7009. */
async function revoke(account: Account, grant: Grant, token: string, hint: string): Promise<boolean> {
  const { authority, client = account.ownClient } = grant;
  if (!client || authority.revocation_endpoint === undefined) return false;
  const { client_id: id, client_secret: secret = "" } = client;
  const headers = new Headers();
  const body = new URLSearchParams({ token, token_type_hint: hint });
  const method = selectClientAuthMethod(client, authority.token_endpoint_auth_methods_supported ?? []);
  if (account.signAssertion) await account.signAssertion(headers, body, authority.issuer);
  else if (method === "client_secret_basic") headers.set("authorization", `Basic ${btoa(`${id}:${secret}`)}`);
  else body.set("client_id", id);
  if (method === "client_secret_post" && secret) body.set("client_secret", secret);
  return (await account.fetch(authority.revocation_endpoint, { method: "POST", headers, body })).ok;
}
