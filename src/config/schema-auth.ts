import { z } from "zod";
import { name } from "./schema-parts.ts";

/** Keys that came over plain HTTP could be anyone's. */
export function isSecureUrl(text: string): boolean {
  const url = URL.parse(text);
  if (!url || url.username !== "" || url.password !== "") return false;
  return url.protocol === "https:" || (url.protocol === "http:" && isLoopbackName(url.hostname));
}

/** `hostname` is as a URL spells it. */
export function isLoopbackName(hostname: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|\[::1\])$/.test(hostname);
}

const secureUrl = z.string().refine(isSecureUrl, "It must be an https:// URL, or an http:// one on this machine.");
const values = z.array(name);

const roles = z
  .strictObject({
    run: values.describe("Any of these lets a token start runs and call the gateway."),
    approve: values.describe("Any of these lets a token approve, deny and settle."),
    admin: values.describe("Any of these lets a token do everything."),
  })
  .partial()
  .meta({
    description:
      'The values of `rolesClaim` that give each role; "*" gives it to every valid token. By default: fairlead:run, fairlead:approve and fairlead:admin.',
    examples: [{ run: ["engineering"], approve: ["release-managers"] }],
  });

const oidc = z
  .strictObject({
    issuer: secureUrl.meta({
      description: "Exactly as in its tokens' `iss`.",
      examples: ["https://login.example.com"],
    }),
    audience: z.union([name, values.min(1)]).meta({
      description: "A token's `aud` must hold this, or one of these.",
      examples: ["https://fairlead.example.com/mcp"],
    }),
    jwksUrl: secureUrl.describe("The issuer's public keys. By default, its metadata says where they are.").optional(),
    principalClaim: name.describe('The principal is "oidc:" and the value of this claim. "sub" by default.').optional(),
    rolesClaim: name
      .meta({
        description: "The claim that `roles` is matched against: a name, or a path with dots. By default, the scopes.",
        examples: ["groups", "realm_access.roles"],
      })
      .optional(),
    roles: roles.optional(),
  })
  .meta({
    description: "Also accept the JWTs of this OpenID Connect or OAuth issuer.",
    examples: [{ issuer: "https://login.example.com", audience: "https://fairlead.example.com/mcp" }],
  });

export const auth = z.strictObject({ oidc }).partial();

export type AuthSettings = z.input<typeof auth>;
export type OidcSettings = z.infer<typeof oidc>;
