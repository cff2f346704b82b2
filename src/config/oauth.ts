import type { z } from "zod";
import { checkOAuthOptions, type OAuthOptions } from "../tools/mcp/oauth/options.ts";
import { type oauthFields, oauthSettings } from "./schema-oauth.ts";
import type { Path } from "./source.ts";
import type { Surroundings } from "./surroundings.ts";
import { reviewUnknownKey } from "./unknown-key.ts";

const KEYS = Object.keys(oauthSettings.shape);
const SUGGESTED_KEYS = KEYS.filter((key) => !key.startsWith("CLIENT_"));

type Entry = Partial<z.infer<z.ZodObject<typeof oauthFields>>>;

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
  for (const key of Object.keys(given)) if (!KEYS.includes(key)) reviewUnknownKey(key, SUGGESTED_KEYS, at, around);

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
  source.check(at, () => checkOAuthOptions("The server", { url: "", oauth }));
  return { oauth };
}
