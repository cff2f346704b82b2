import type { AgentCard, SecurityScheme } from "@a2a-js/sdk";
import { HEADER_NAME, shorten } from "../../core/text.ts";
import type { OpenApiAuth } from "../openapi/options.ts";
import { credentialsIn, isAllowed, type RemoteAgentOptions } from "./options.ts";

const PLACES = ["header", "query", "cookie"] as const;

/** A credential that meets a scheme, or else what the scheme needs. */
type Match = OpenApiAuth | string;

/** The credentials that meet one of the card's requirements. Throws if none can be met. */
export function authFor(card: AgentCard, options: RemoteAgentOptions): OpenApiAuth[] {
  const { securityRequirements, securitySchemes } = card;
  const required = securityRequirements.map(({ schemes }) =>
    Object.entries(schemes).map(([name, { list }]) => meet(securitySchemes[name], list, options)),
  );
  const offered = Object.values(securitySchemes).map((scheme) => [meet(scheme, [], options)]);
  const ways = required.length > 0 ? required : offered;
  const met = ways.find((way) => way.length > 0 && way.every(isMet));
  if (met) return met.filter(isMet);

  const given = asGiven(options);
  const isOptional = required.length === 0 || required.some((way) => way.length === 0);
  if (isOptional && given.length === credentialsIn(options).length) return given;
  const needs = ways.map((way) => way.filter((match) => typeof match === "string").join(" and ")).filter(Boolean);
  if (needs.length === 0)
    throw new Error("Its card declares no scheme, so `auth` needs a `name` for an API key, or a `tokenUrl` for OAuth.");
  throw new Error(`Its card asks for ${shorten([...new Set(needs)].join(", or "), 800)}.`);
}

/** The credentials that need nothing from a card. */
export function asGiven(options: RemoteAgentOptions): OpenApiAuth[] {
  return credentialsIn(options).flatMap((auth): OpenApiAuth[] => {
    if (auth.type === "oauth2") return auth.tokenUrl === undefined ? [] : [{ ...auth, tokenUrl: auth.tokenUrl }];
    if (auth.type === "apiKey") return auth.name === undefined ? [] : [{ ...auth, in: auth.in ?? "header" }];
    return [auth];
  });
}

function meet(declared: SecurityScheme | undefined, scopes: string[], options: RemoteAgentOptions): Match {
  const given = credentialsIn(options);
  const bearer = given.find((auth) => auth.type === "bearer");
  const scheme = declared?.scheme;
  switch (scheme?.$case) {
    case "httpAuthSecurityScheme": {
      const kind = scheme.value.scheme.toLowerCase();
      if (kind === "bearer") return bearer ?? clientIn(options) ?? needs("a bearer token", "bearer");
      if (kind === "basic") return given.find((auth) => auth.type === "basic") ?? needs("a password", "basic");
      return `HTTP ${shorten(kind, 30)} authentication, which is not supported`;
    }
    case "apiKeySecurityScheme": {
      const { name, location } = scheme.value;
      const place = PLACES.find((each) => each === location.toLowerCase());
      const keys = given.filter((auth) => auth.type === "apiKey");
      const key =
        keys.find((each) => each.name?.toLowerCase() === name.toLowerCase()) ?? keys.find((each) => !each.name);
      if (!place || !HEADER_NAME.test(name)) return "an API key, with no usable name or place";
      return key ? { ...key, in: key.in ?? place, name } : needs(`the API key \`${shorten(name, 60)}\``, "apiKey");
    }
    case "oauth2SecurityScheme": {
      const flow = scheme.value.flows?.flow;
      if (flow?.$case === "clientCredentials") return bearer ?? meetClient(flow.value.tokenUrl, scopes, options);
      return bearer ?? clientIn(options) ?? signIn("OAuth in which a person signs in");
    }
    case "openIdConnectSecurityScheme":
      return bearer ?? clientIn(options) ?? signIn("OpenID Connect");
    case "mtlsSecurityScheme":
      return "a client certificate, which is not supported";
    default:
      return "a scheme that it does not define";
  }
}

function meetClient(tokenUrl: string, scopes: string[], options: RemoteAgentOptions): Match {
  const client = credentialsIn(options).find((auth) => auth.type === "oauth2");
  if (!client) return needs("OAuth client credentials", "oauth2");
  const url = URL.parse(tokenUrl);
  if (client.tokenUrl === undefined && !(url && isAllowed(options, url)))
    return `the client's secret to be sent to ${shorten(url?.origin ?? "no address", 200)} (to allow that, give \`tokenUrl\` in \`auth\`)`;
  return { ...client, tokenUrl: client.tokenUrl ?? tokenUrl, scopes: client.scopes ?? scopes };
}

const clientIn = (options: RemoteAgentOptions) => asGiven(options).find(({ type }) => type === "oauth2");
const needs = (what: string, type: string) => `${what} (set \`auth\` with "type": "${type}")`;
const signIn = (what: string) => `${what}, which is not supported (a token from it can be given as "type": "bearer")`;
const isMet = (match: Match) => typeof match !== "string";
