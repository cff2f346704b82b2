import { isLoopbackName } from "../../config/schema-auth.ts";
import { DEFAULT_HOST, DEFAULT_PORT, isPlainUrl, type ServeSettings } from "../../config/schema-serve.ts";
import { FairleadError } from "../../core/errors.ts";
import type { Session } from "../../core/records.ts";
import { plural, shorten } from "../../core/text.ts";
import { escapeLine } from "../../display/escape.ts";
import { Sessions } from "../../server/auth/sessions.ts";
import { signInUrl } from "../../server/console/links.ts";
import { urlAt } from "../../server/listen.ts";
import { configFor } from "../config.ts";
import { EXIT } from "../exit-codes.ts";
import { withRuntime } from "../open.ts";
import { type GlobalOptions, invocation } from "../options.ts";
import { withStore } from "../store.ts";
import { formatTime, joinFacts } from "../terminal/format.ts";
import { clip, paragraph, table } from "../terminal/layout.ts";
import { printResult, stderr } from "../terminal/output.ts";
import { warn } from "../terminal/warn.ts";
import { lastingStore, readRoles } from "./keys.ts";

interface LinkOptions extends GlobalOptions {
  role?: string[];
  expires?: number;
  url?: string;
}

/** Standard output is the link alone, so that a shell can capture it. */
export async function createLink(options: LinkOptions, principal: string): Promise<number> {
  const { role = ["approve"], expires: expiresInMs } = options;
  const roles = readRoles(role);
  const base = options.url ?? baseIn((await configFor({ config: options.config })).serve);
  if (!isPlainUrl(base))
    throw new FairleadError("usage", "--url must be an http or https URL with no query, as in https://example.com.");
  const { code, link } = await withRuntime({ store: await lastingStore(options, "link") }, ({ internals }) =>
    new Sessions(internals.host).createLink({ principal, roles, expiresInMs }),
  );
  const url = signInUrl(base, code);
  if (!options.json) {
    const who = `${link.principal} (${link.roles.join(", ")})`;
    stderr.print([paragraph(`Whoever opens this first, by ${formatTime(link.expiresAt)}, is signed in as ${who}:`)]);
  }
  printResult(options, { ...link, url }, () => [url]);
  if (options.url === undefined && isLoopbackName(new URL(base).hostname))
    warn("It opens only on this machine. For another, set `serve.publicUrl` or give --url.");
  return EXIT.done;
}

export function listSessions(options: GlobalOptions): Promise<number> {
  return withStore(options, async ({ internals }) => {
    const sessions = await new Sessions(internals.host).list();
    printResult(options, sessions, () => [
      sessions.length === 0
        ? `Nobody is signed in to the console. To make a link: ${invocation(options)} keys link PRINCIPAL`
        : table(["PRINCIPAL", "ROLES", "UNTIL", "KIND"], sessions.map(cellsOf), stack),
    ]);
    return EXIT.done;
  });
}

export function signOut(options: GlobalOptions, principal: string): Promise<number> {
  return withStore(options, async ({ internals }) => {
    const ended = await new Sessions(internals.host).signOut(principal);
    if (ended.length === 0) {
      const fix = `\`${invocation(options)} keys sessions\` lists them.`;
      throw new FairleadError("not_found", `\`${shorten(principal, 80)}\` has no session or link. ${fix}`);
    }
    const links = ended.filter(({ kind }) => kind === "link").length;
    const what = `${plural(ended.length - links, "session")} and ${plural(links, "unused link")}`;
    printResult(options, ended, () => [paragraph(`Ended ${what} of ${principal}.`)]);
    return EXIT.done;
  });
}

function baseIn({ console, publicUrl, host = DEFAULT_HOST, port = DEFAULT_PORT }: ServeSettings = {}): string {
  if (console === false)
    throw new FairleadError("usage", "The console is off. Remove `serve.console` from the config.");
  if (publicUrl === undefined && port === 0)
    throw new FairleadError("usage", "`serve.port` is 0, so the server's address is not known. Give it with --url.");
  return publicUrl ?? urlAt(host, port);
}

function cellsOf({ principal, roles, expiresAt, kind, key }: Session): string[] {
  const what = kind === "link" ? "unused link" : `session${key === undefined ? "" : ` from ${key}`}`;
  return [escapeLine(principal), roles.join(","), formatTime(expiresAt).slice(0, 16), what];
}

function stack([principal = "", roles, until, kind]: readonly string[], columns: number): string[] {
  return [clip(principal, columns), `  ${clip(joinFacts(roles, kind, `until ${until}`), columns - 2)}`];
}
