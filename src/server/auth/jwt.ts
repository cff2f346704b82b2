import { hash } from "node:crypto";
import { decodeJwt, errors, type JWTPayload, jwtVerify, type JWTVerifyOptions } from "jose";
import type { OidcSettings } from "../../config/schema-auth.ts";
import { BoundedMap } from "../../core/bounded-map.ts";
import type { Log } from "../../core/log.ts";
import { Refusal } from "../refusal.ts";
import { identityIn } from "./claims.ts";
import type { Credential } from "./identify.ts";
import { issuerKeys } from "./issuer-keys.ts";
import { Rejection } from "./rejection.ts";

const ALGORITHMS = ["RS", "PS", "ES"].flatMap((family) => [256, 384, 512].map((bits) => family + bits));
const CLOCK_TOLERANCE_S = 5;
const CACHE_MS = 60_000;
const CACHE_SIZE = 10_000;

/** Gives a function from a JWT to its identity, which throws a `Rejection`, or a `Refusal` if the issuer is down. */
export function jwtVerifier(settings: OidcSettings, log: Log): (token: string) => Promise<Credential> {
  const keys = issuerKeys(settings, log);
  const verified = new BoundedMap<string, { credential: Credential; until: number }>(CACHE_SIZE);
  const demands: JWTVerifyOptions = {
    issuer: settings.issuer,
    audience: settings.audience,
    algorithms: [...ALGORITHMS, "EdDSA", "Ed25519"],
    requiredClaims: ["exp"],
    clockTolerance: CLOCK_TOLERANCE_S,
  };

  async function claimsOf(token: string): Promise<JWTPayload> {
    // A stranger's token is no reason to ask our issuer for keys.
    if (decodeJwt(token).iss !== settings.issuer) throw invalid(`its issuer is not ${settings.issuer}`);
    try {
      return (await jwtVerify(token, keys, demands)).payload;
    } catch (error) {
      if (!(error instanceof errors.JWKSMultipleMatchingKeys)) throw error;
      // With no `kid`, each key that could be the one is tried.
      for await (const key of error) {
        try {
          return (await jwtVerify(token, key, demands)).payload;
        } catch (failure) {
          if (!(failure instanceof errors.JWSSignatureVerificationFailed)) throw failure;
        }
      }
      throw new errors.JWSSignatureVerificationFailed();
    }
  }

  return async (token) => {
    const digest = hash("sha256", token, "base64");
    const known = verified.get(digest);
    if (known && Date.now() < known.until) return known.credential;
    const claims = await claimsOf(token).catch((error: unknown) => Promise.reject(explain(error, settings)));
    const identity = identityIn(claims, settings);
    if (typeof identity === "string") throw invalid(identity);
    const credential = { identity, expiresAt: (claims.exp ?? 0) * 1000 };
    verified.set(digest, { credential, until: Math.min(Date.now() + CACHE_MS, credential.expiresAt) });
    return credential;
  };
}

/** In our own words, since the library's may quote the token's header. */
function explain(error: unknown, { audience }: OidcSettings): Error {
  if (error instanceof Refusal || error instanceof Rejection) return error;
  if (error instanceof errors.JWTExpired) return new Rejection("expired", "The token has expired. Get a new one.");
  if (error instanceof errors.JWTClaimValidationFailed) {
    if (error.claim === "aud") return invalid(`its audience is not ${[audience].flat().join(" or ")}`);
    if (error.claim === "nbf") return invalid("it is not valid yet");
    return invalid(`its \`${error.claim}\` claim is missing or malformed`);
  }
  if (error instanceof errors.JOSEAlgNotAllowed) return invalid("it is not signed with an RSA, ECDSA or Ed25519 key");
  if (error instanceof errors.JWKSNoMatchingKey) return invalid("its issuer does not publish the key that signed it");
  if (error instanceof errors.JWSSignatureVerificationFailed) return invalid("its signature is wrong");
  return invalid("it is not a well-formed JWT, or its key is too weak");
}

function invalid(problem: string): Rejection {
  return new Rejection("invalid", `The token is refused: ${problem}.`);
}
