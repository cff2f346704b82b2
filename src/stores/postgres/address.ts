import { FairleadError } from "../../core/errors.ts";

export interface Address {
  /** For `pg`. It may hold a password. */
  connectionString: string;
  /** Where our tables are. pg-boss has its own beside it. */
  schema: string;
  /** For messages. It holds no credential. */
  name: string;
}

export function isPostgresUrl(store: string): boolean {
  return /^postgres(ql)?:\/\//i.test(store);
}

/** Another driver's connection string, or a mistyped URL. Taken for a path, it would put its password in a folder's name. */
const CONNECTION_STRING = /^\s*(?:[a-z][\w+:]+:\/\/|postgres(?:ql)?:)|(?:^|[\s;])(?:host|dbname|password)\s*=/i;

export const STORE_RULE = 'must be the path of a SQLite file, ":memory:", or a postgres:// URL.';

export function namesStore(text: string): boolean {
  return isPostgresUrl(text) || (text !== "" && !CONNECTION_STRING.test(text));
}

export function readAddress(store: string): Address {
  const url = parse(store);
  if (!url)
    throw new FairleadError(
      "usage",
      "The store's URL cannot be read. Write it as postgres://USER:PASSWORD@HOST:5432/DATABASE, with any @ : / ? # or % in the password percent-encoded.",
    );
  const schema = url.searchParams.get("schema") ?? "fairlead";
  if (!/^[a-z_][a-z\d_]{0,39}$/.test(schema))
    throw new FairleadError("usage", "The store's `schema` must be at most 40 lower-case letters, digits and `_`.");
  const host = url.searchParams.get("host") ?? url.host;
  return { connectionString: store, schema, name: `postgres://${host}${url.pathname}` };
}

/** The URL's password, as written and as meant, and the one that `pg` would take from the environment. */
export function passwordsIn(store: string, env: Readonly<Record<string, string | undefined>> = {}): string[] {
  const url = isPostgresUrl(store) ? parse(store) : null;
  if (!url) return [];
  const meant = new URLSearchParams(`p=${url.password.replaceAll("+", "%2B").replaceAll("&", "%26")}`).get("p");
  return [url.password, meant ?? "", url.searchParams.get("password") ?? "", env.PGPASSWORD ?? ""].filter(Boolean);
}

/** A URL for a Unix socket may have a user and no host. */
function parse(store: string): URL | null {
  const url = URL.parse(store.replace("@/", "@localhost/"));
  // An `@` further on means that a password has spilt out of its place.
  return url?.hash === "" && !/^[^=]*@/.test(url.pathname + url.search) ? url : null;
}

/** For messages, where the schema matters too. */
export function placeOf({ name, schema }: Address): string {
  return schema === "fairlead" ? name : `${name}?schema=${schema}`;
}

/** The text without the user and password of any Postgres URL in it, however that is malformed. */
export function withoutLogins(text: string): string {
  return text
    .replace(/(postgres(?:ql)?:\/+)(?!\/|USER:PASSWORD@)\S*@/gi, "$1")
    .replace(/(postgres(?:ql)?:\/\S*?password=)\S*/gi, "$1[redacted]");
}
