import { z } from "zod";
import { messageOf } from "../core/errors.ts";
import { closest } from "../core/text.ts";
import { ALGORITHMS, checkOAuthOptions, GRANTS, type OAuthOptions } from "../tools/mcp/oauth/options.ts";
import type { Path, Source } from "./source.ts";

const scopes = z.union([z.array(z.string()), z.string()]);
/** Some providers' ids are all digits. */
const id = z.union([z.string(), z.number()]);

const fields = z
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
const settings = fields.loose().meta({ id: "oauth", examples: [{ clientId: "my-client", scopes: ["read"] }] });

export const oauthFields = {
  oauth: z
    .union([z.boolean(), settings])
    .describe("How `fairlead mcp login` signs in. Most servers need nothing here. False never signs in."),
  auth: z.union([z.string(), settings]).describe("Another name for `oauth`."),
};

type Entry = Partial<z.infer<z.ZodObject<typeof oauthFields>>>;

interface Surroundings {
  source: Source;
  stateDir: string;
  file: string | undefined;
  warnings: string[];
}

/** The `oauth` option of the HTTP server at `path`. */
export function readOAuth(entry: Entry, path: Path, around: Surroundings): { oauth: OAuthOptions | false } {
  const { source, stateDir, file, warnings } = around;
  const at = [...path, entry.oauth === undefined ? "auth" : "oauth"];
  const written = entry.oauth ?? entry.auth;
  const given = typeof written === "object" ? written : {};
  if (given.perPrincipal && given.enabled === false) {
    throw source.mistake([...at, "enabled"], "It cannot be false with `perPrincipal`, which needs signing in.");
  }
  if (written === false || given.enabled === false) return { oauth: false };
  if (typeof written === "string" && written.toLowerCase() !== "oauth") {
    warnings.push(
      source.describe(at, "It is ignored. Give a token in `headers`, or sign in with `fairlead mcp login`."),
    );
  }
  reviewKeys(Object.keys(given), at, around);

  const { grant, perPrincipal, privateKey, algorithm, clientMetadataUrl, issuer, callbackPort } = given;
  const idKey = given.clientId === undefined ? "CLIENT_ID" : "clientId";
  const clientId = given[idKey];
  const scopeList = [given.scopes ?? given.scope ?? []].flat().flatMap((each) => each.match(/\S+/g) ?? []);
  const options: OAuthOptions = {
    grant,
    perPrincipal,
    // As a number, 1234567890.1234567890 would lose its end.
    clientId: typeof clientId === "number" ? (source.placeOf([...at, idKey])?.spelling ?? String(clientId)) : clientId,
    clientSecret: given.clientSecret ?? given.CLIENT_SECRET,
    // A key in a variable is often kept on one line.
    privateKey: privateKey?.replaceAll("\\n", "\n"),
    algorithm,
    clientMetadataUrl,
    scopes: scopeList.length > 0 ? scopeList : undefined,
    issuer,
    redirectUri:
      given.redirectUri ?? (callbackPort === undefined ? undefined : `http://localhost:${callbackPort}/callback`),
    stateDir,
    configFile: file,
  };
  const oauth = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined && value !== ""));
  try {
    checkOAuthOptions("The server", { url: "", oauth });
  } catch (error) {
    throw source.mistake(at, messageOf(error));
  }
  return { oauth };
}

/** A near miss of one of our keys is a mistake. Any other key is taken to be some other host's. */
function reviewKeys(keys: string[], at: Path, { source, warnings }: Surroundings): void {
  const known = Object.keys(fields.shape);
  const advised = known.filter((key) => !key.startsWith("CLIENT_"));
  for (const key of keys.filter((each) => !known.includes(each))) {
    const meant = closest(key, advised);
    if (meant !== undefined && Math.abs(meant.length - key.length) <= 2) {
      throw source.mistake([...at, key], `There is no such key. Closest: \`${meant}\`.`);
    }
    const hint = meant === undefined ? "" : ` Closest: \`${meant}\`.`;
    warnings.push(source.describe([...at, key], `There is no such key, so it is ignored.${hint}`));
  }
}
