import { basename, dirname } from "node:path";
import { messageOf } from "../../../core/errors.ts";
import { Secrets } from "../../../core/secrets.ts";
import type { Documents } from "../../../core/shared.ts";
import { shellQuote, shorten } from "../../../core/text.ts";
import { credentialsOf } from "../credentials.ts";
import type { McpServerOptions } from "../options.ts";
import { type AccountOptions, oauthSecrets } from "./options.ts";

const USUAL_CONFIG = /^fairlead\.(jsonc?|ya?ml|config\.m?ts)$/;
const MAX_CAUSE_LENGTH = 500;

/** What outlives a server's connections: the tokens that it has been seen to hold, and who must be told of them. */
export class ServerAccess {
  readonly name: string;
  /** Whose account it is, where each principal has their own. */
  readonly principal: string | undefined;
  /** Set on a cluster, whose store then holds the logins. */
  documents: Documents | undefined;
  readonly #configFile: string | undefined;
  readonly #secrets: Set<string>;
  readonly #keepers = new Set<(secret: string) => void>();

  constructor(name: string, options: McpServerOptions, documents?: Documents) {
    const oauth: AccountOptions = ("oauth" in options && options.oauth) || {};
    this.name = name;
    this.documents = documents;
    this.principal = oauth.principal;
    this.#configFile = oauth.configFile;
    this.#secrets = new Set([...credentialsOf(options), ...oauthSecrets(oauth)]);
  }

  get secrets(): string[] {
    return [...this.#secrets];
  }

  /** `keep` is given every secret so far, and each later one before it is used. */
  reportSecretsTo(keep: ((secret: string) => void) | undefined): void {
    if (!keep || this.#keepers.has(keep)) return;
    this.#keepers.add(keep);
    for (const secret of this.#secrets) keep(secret);
  }

  keepSecrets(values: readonly (string | undefined)[]): void {
    for (const value of values) {
      if (value === undefined || this.#secrets.has(value)) continue;
      this.#secrets.add(value);
      for (const keep of this.#keepers) keep(value);
    }
  }

  /** An error as part of a sentence. An authorization server may quote the form that it was sent. */
  describe(error: unknown): string {
    const secrets = new Secrets(
      this.secrets.flatMap((secret) => [secret, new URLSearchParams({ "": secret }).toString().slice(1)]),
    );
    return shorten(secrets.redact(messageOf(error)).replace(/\s+/g, " "), MAX_CAUSE_LENGTH).replace(/[. ]+$/, "");
  }

  /** The command for a person to copy. Scopes come from the server, so they are quoted like any outside text. */
  command(verb: "login" | "logout", scopes: readonly string[] = []): string {
    const file = this.#configFile;
    const isFound = file === undefined || (dirname(file) === process.cwd() && USUAL_CONFIG.test(basename(file)));
    const whose = this.principal === undefined ? [] : ["--principal", this.principal];
    const flags = [...whose, ...scopes.flatMap((scope) => ["--scope", scope])];
    const rest = this.name.startsWith("-") ? [...flags, "--", this.name] : [this.name, ...flags];
    return ["fairlead", ...(isFound ? [] : ["--config", file]), "mcp", verb, ...rest].map(quote).join(" ");
  }

  /** For a principal who has no account here. */
  get notLinked(): string {
    const route = `POST /v1/accounts/${encodeURIComponent(this.name)}/link`;
    return (
      `The MCP server \`${this.name}\` has no account linked for \`${this.principal}\`. To link one, send \`${route}\` to ` +
      `the Fairlead server as that principal and open the URL that it gives, or run \`${this.command("login")}\`.`
    );
  }
}

function quote(word: string): string {
  if (/^[\w./@:+-]+$/.test(word)) return word;
  return process.platform === "win32" ? `"${word.replace(/["$`%]/g, "")}"` : shellQuote(word);
}
