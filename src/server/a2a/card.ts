import type { CardSettings } from "../../config/schema-a2a.ts";
import type { AuthSettings } from "../../config/schema-auth.ts";
import type { JsonObject } from "../../core/json.ts";
import { IMAGE_TYPES } from "../../core/model.ts";
import { scopeToRun } from "../auth/claims.ts";
import { VERSIONS } from "./dialect.ts";

export interface CardFacts extends CardSettings {
  name: string;
  url: string;
  auth: AuthSettings | undefined;
  canPush: boolean;
}

/**
 * An agent's card. It is public, so all that it takes from the agent is its name. With `forLegacy` it also has the fields
 * that a 0.3 client looks for.
 */
export function cardOf(facts: CardFacts, forLegacy: boolean): JsonObject {
  const { name, url, canPush, description = `The agent ${name}.`, version = "1.0.0" } = facts;
  const { skills = [{ id: name, name, description }] } = facts;
  const schemes = schemesOf(facts.auth);
  return {
    name,
    description,
    version,
    supportedInterfaces: VERSIONS.map((protocolVersion) => ({ url, protocolBinding: "JSONRPC", protocolVersion })),
    capabilities: { streaming: true, pushNotifications: canPush },
    securitySchemes: Object.fromEntries(
      schemes.map(({ key, current, legacy }) => [key, { ...current, ...(forLegacy && legacy) }]),
    ),
    securityRequirements: schemes.map(({ key, scopes }) => ({ schemes: { [key]: { list: scopes } } })),
    defaultInputModes: ["text/plain", "application/json", "application/pdf", ...IMAGE_TYPES],
    defaultOutputModes: ["text/plain", "application/json"],
    skills: skills.map((skill) => ({ tags: [name], ...skill })),
    ...(forLegacy && {
      url,
      protocolVersion: "0.3.0",
      preferredTransport: "JSONRPC",
      security: schemes.map(({ key, scopes }) => ({ [key]: scopes })),
    }),
  };
}

/** Any one of them will do. */
function schemesOf({ oidc }: AuthSettings = {}): {
  key: string;
  scopes: string[];
  current: JsonObject;
  legacy: JsonObject;
}[] {
  const http = { scheme: "Bearer", description: oidc ? "An API key, or a JWT from the issuer." : "An API key." };
  const bearer = {
    key: "bearer",
    scopes: [],
    current: { httpAuthSecurityScheme: http },
    legacy: { type: "http", ...http },
  };
  if (!oidc) return [bearer];
  const scope = scopeToRun(oidc);
  const issuer = { openIdConnectUrl: `${oidc.issuer.replace(/\/$/, "")}/.well-known/openid-configuration` };
  const [current, legacy] = [{ openIdConnectSecurityScheme: issuer }, { type: "openIdConnect", ...issuer }];
  return [bearer, { key: "oidc", scopes: scope ? [scope] : [], current, legacy }];
}
