import type { AuthSettings } from "../../config/schema-auth.ts";
import type { Log } from "../../core/log.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { Identity } from "../identity.ts";
import { Rejection } from "./rejection.ts";

const MAKE_A_KEY = "`fairlead keys create PRINCIPAL` makes one.";

/** What an API key or a JWT stands for. */
export interface Credential {
  identity: Identity;
  /** The API key's id. */
  key?: string;
  expiresAt?: number;
}

/** Throws a `Rejection`, or a `Refusal` if it cannot tell. */
export type Identify = (token: string | undefined) => Promise<Credential>;

export function bearerIn({ headers }: Request): string | undefined {
  return /^Bearer +([!-~]+)$/i.exec(headers.get("authorization") ?? "")?.[1];
}

/**
 * The one place where an API key or a JWT becomes an identity. A key is looked up every time, so its revocation holds
 * at once in every process.
 */
export function identifier({ keys }: Pick<Runtime, "keys">, { oidc }: AuthSettings, log: Log): Identify {
  let verifier: Promise<(token: string) => Promise<Credential>> | undefined;

  return async (token) => {
    if (token === undefined) {
      const what = oidc ? `a token from ${oidc.issuer}, or an API key` : "an API key";
      throw new Rejection("missing", `Send \`Authorization: Bearer TOKEN\`, with ${what}. ${MAKE_A_KEY}`);
    }
    if (token.split(".").length === 3) {
      if (!oidc) throw new Rejection("invalid", "This server takes no JWTs. Use an API key, or set `auth.oidc`.");
      verifier ??= import("./jwt.ts").then(({ jwtVerifier }) => jwtVerifier(oidc, log));
      return (await verifier)(token);
    }
    const key = await keys.verify(token);
    if (!key) throw new Rejection("invalid", `The API key is unknown, expired or revoked. ${MAKE_A_KEY}`);
    return { identity: { principal: { id: key.principal }, roles: key.roles }, key: key.id, expiresAt: key.expiresAt };
  };
}
