import { messageOf } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";

/** By Postgres's code, or Node's, or where there is none by the driver's words. */
const REMEDIES: readonly [RegExp, string][] = [
  [/^28P01 /, "Check the user and the password in `store`. Any @ : / ? # or % in them must be percent-encoded."],
  [/ SASL: .*password/, "The server wants a password. Put it in the URL, or in PGPASSWORD."],
  [/^28000 /, "Check the user in `store`, and that the server's pg_hba.conf lets it in from here."],
  [/^3D000 /, "Create the database, as with `createdb`. Fairlead makes only its tables."],
  [/^42501 /, "The role needs CREATE on the database, or must own the store's two schemas."],
  [/^(ECONNREFUSED|ENOENT) /, "Check that Postgres is running, and the host and the port in `store`."],
  [/^(ENOTFOUND|EAI_AGAIN) /, "Check the host's name in `store`."],
];

export function remedyFor(error: unknown): string[] {
  const text = `${String(isRecord(error) && error.code)} ${messageOf(error)}`;
  return REMEDIES.filter(([pattern]) => pattern.test(text)).map(([, remedy]) => remedy);
}
