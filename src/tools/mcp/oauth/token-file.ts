import { chmodSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { z } from "zod";
import { digest, isRecord } from "../../../core/json.ts";
import type { ServerAccess } from "./access.ts";
import { withLock } from "./lock.ts";
import type { OAuthOptions } from "./options.ts";

const challengeSchema = z.object({ scope: z.string().optional(), resourceMetadataUrl: z.url().optional() });

const tokensSchema = z.object({
  access: z.string().regex(/^[!-~]+$/),
  refresh: z.string().optional(),
  /** Both in milliseconds since 1970. */
  renewAt: z.number().optional(),
  expiresAt: z.number().optional(),
});

const grantSchema = z.object({
  /** The authorization server, as it described itself then. Its credentials go to these endpoints and no others. */
  authority: z.object({
    issuer: z.string(),
    token_endpoint: z.url(),
    revocation_endpoint: z.url().optional(),
    token_endpoint_auth_methods_supported: z.array(z.string()).optional(),
  }),
  resource: z.string().optional(),
  /** Only a client that the config does not name. */
  client: z
    .object({
      client_id: z.string(),
      client_secret: z.string().optional(),
      token_endpoint_auth_method: z.string().optional(),
    })
    .optional(),
  /** What was asked for. */
  scope: z.string().optional(),
  /** When a person last logged in, perhaps to another account. A refresh leaves it as it is. */
  linkedAt: z.number().optional(),
  /** Absent once the authorization server has ended the grant. */
  tokens: tokensSchema.optional(),
});

const savedSchema = z.object({ grant: grantSchema.optional(), challenge: challengeSchema.optional() });

/** What a server said when it turned a request away. */
export type Challenge = z.infer<typeof challengeSchema>;
export type Tokens = z.infer<typeof tokensSchema>;
export type Grant = z.infer<typeof grantSchema>;
export type Saved = z.infer<typeof savedSchema>;

/** One server's login on disk. Another principal, or another name, URL, client or issuer in the config, means another file. */
export class TokenFile {
  readonly path: string;
  readonly #access: ServerAccess;

  constructor(access: ServerAccess, url: URL, options: OAuthOptions) {
    const { stateDir = ".fairlead", grant, clientId = "", issuer = "", perPrincipal } = options;
    const owner = perPrincipal ? [access.principal ?? null] : [];
    const binding = digest([access.name, url.href, grant === "client_credentials", clientId, issuer, ...owner]);
    const label = access.name.replace(/[^\w-]/gu, "_").slice(0, 40);
    this.path = resolve(stateDir, "oauth", `${label}-${binding.slice(-32)}.json`);
    this.#access = access;
  }

  /** Needs no lock, since the file is only ever replaced whole. A damaged one counts as no login. */
  read(): Saved {
    try {
      // Most servers have no login, and an exception on each of their calls would be slow.
      if (!statSync(this.path, { throwIfNoEntry: false })) return {};
      const content = savedSchema.safeParse(JSON.parse(readFileSync(this.path, "utf8"))).data ?? {};
      this.#keepSecrets(content);
      return content;
    } catch (error) {
      const isAbsent = isRecord(error) && (error.code === "ENOENT" || error.code === "ENOTDIR");
      if (isAbsent || error instanceof SyntaxError) return {};
      throw error;
    }
  }

  /** Runs `work` on the newest content, alone among all processes. Saving `undefined` deletes the file. */
  async edit<T>(work: (current: Saved, save: (next: Saved | undefined) => void) => T | Promise<T>): Promise<T> {
    const folder = dirname(this.path);
    const created = mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (created) writeFileSync(join(created.endsWith("oauth") ? folder : dirname(folder), ".gitignore"), "*\n");
    chmodSync(folder, 0o700);
    return withLock(this.path.replace(/json$/, "lock"), () => work(this.read(), (next) => this.#write(next)));
  }

  #write(content: Saved | undefined): void {
    const temporary = `${this.path}.new`;
    rmSync(temporary, { force: true });
    if (!content) return rmSync(this.path, { force: true });
    this.#keepSecrets(content);
    writeFileSync(temporary, JSON.stringify(savedSchema.parse(content)), { mode: 0o600, flag: "wx", flush: true });
    renameSync(temporary, this.path);
  }

  #keepSecrets({ grant }: Saved): void {
    this.#access.keepSecrets([grant?.tokens?.access, grant?.tokens?.refresh, grant?.client?.client_secret]);
  }
}
