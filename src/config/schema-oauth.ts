import { z } from "zod";
import { ALGORITHMS, GRANTS } from "../tools/mcp/oauth/options.ts";

const scopes = z.union([z.array(z.string()), z.string()]);
/** Some providers' ids are all digits. */
const id = z.union([z.string(), z.number()]);

export const oauthSettings = z
  .object({
    grant: z.enum(GRANTS).describe('"client_credentials" gets tokens with no person. By default one logs in.'),
    perPrincipal: z.boolean().describe("Each principal links an account of their own, and none is shared."),
    clientId: id.describe("Of a client that is already registered. Without one, a client registers itself."),
    clientSecret: z.string().meta({ description: "That client's secret.", examples: ["${CLIENT_SECRET}"] }),
    privateKey: z.string().describe("A PKCS #8 key in PEM, with which the client signs in place of sending a secret."),
    algorithm: z.enum(ALGORITHMS).describe("Of `privateKey`. RS256 by default."),
    clientMetadataUrl: z.string().describe("A client ID metadata document that you host."),
    scopes: scopes.describe("Asked for in place of those that the server suggests."),
    issuer: z.string().describe("The only authorization server that may be used."),
    redirectUri: z.string().meta({
      description: "Where the browser is sent after a login. By default, a free port.",
      examples: ["http://127.0.0.1:8976/callback"],
    }),
    callbackPort: z.int().min(1).max(65_535).describe("Short for a `redirectUri` of http://localhost:PORT/callback."),
    enabled: z.boolean().describe("False never signs in."),
    scope: scopes.describe("Another name for `scopes`."),
    CLIENT_ID: id.describe("Another name for `clientId`."),
    CLIENT_SECRET: z.string().describe("Another name for `clientSecret`."),
  })
  .partial();

/** Loose, since other hosts have keys of their own. */
const settings = oauthSettings.loose().meta({ id: "oauth", examples: [{ clientId: "my-client", scopes: ["read"] }] });

export const oauthFields = {
  oauth: z
    .union([z.boolean(), settings])
    .describe("How `fairlead mcp login` signs in. Most servers need nothing here. False never signs in."),
  auth: z.union([z.string(), settings]).describe("Another name for `oauth`."),
};
