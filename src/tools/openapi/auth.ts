import { HEADER_NAME } from "../../core/text.ts";
import { objectOf, textOf } from "../../models/fields.ts";
import type { Credentials } from "./http.ts";
import { authOf, type OpenApiAuth, type OpenApiOptions } from "./options.ts";
import { basicToken } from "./secrets.ts";
import type { Spec } from "./spec.ts";

type ApiKey = Extract<OpenApiAuth, { type: "apiKey" }>;
const PLACES = ["header", "query", "cookie"] as const;

/** The credentials that never change. Before there is a spec, a key that needs one to say where it goes is left out. */
export function fixedCredentials(options: OpenApiOptions, spec?: Spec): Credentials {
  const header = Object.entries(options.headers ?? {}).map(([name, value]): [string, string] => [name, value.trim()]);
  const credentials: Credentials = { header, query: [], cookie: [] };
  for (const auth of authOf(options)) {
    if (auth.type === "bearer") header.push(["authorization", `Bearer ${auth.token.trim()}`]);
    if (auth.type === "basic") header.push(["authorization", `Basic ${basicToken(auth.username, auth.password)}`]);
    if (auth.type !== "apiKey") continue;
    const { in: place, name } = spec && !(auth.in && auth.name) ? locate(auth, spec) : auth;
    if (place && name) credentials[place].push([name, auth.value.trim()]);
  }
  return credentials;
}

function locate(key: ApiKey, spec: Spec): Pick<ApiKey, "in" | "name"> {
  const declared = Object.values(objectOf(objectOf(spec.root.components).securitySchemes))
    .map((scheme) => spec.follow(scheme))
    .filter(({ type }) => type === "apiKey")
    .map((scheme) => ({ in: PLACES.find((place) => place === scheme.in), name: textOf(scheme.name) }))
    .filter((scheme) => scheme.in && HEADER_NAME.test(scheme.name) && scheme.in === (key.in ?? scheme.in))
    .filter(({ name }) => name.toLowerCase() === (key.name ?? name).toLowerCase());
  const [only, ...others] = declared;
  if (only && others.length === 0) return only;
  if (!only && key.name) return { in: "header", name: key.name };
  const choices = declared.map((scheme) => `\`${scheme.name}\` in the ${scheme.in}`).join(" and ") || "no API key";
  throw new Error(`Its spec declares ${choices}. Give \`name\` and \`in\` in \`auth\`.`);
}
