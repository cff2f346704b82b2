import { chmodSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { z } from "zod";
import { digest } from "../../../core/json.ts";
import type { Documents } from "../../../core/shared.ts";
import { ifMissing } from "../../../sandbox/paths.ts";
import { withLock } from "../../file-lock.ts";
import type { ServerAccess } from "./access.ts";
import { withLease } from "./lease.ts";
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
  /** Got with client credentials. */
  isMachine: z.boolean().optional(),
  /** Absent once the authorization server has ended the grant. */
  tokens: tokensSchema.optional(),
});

const savedSchema = z.object({ grant: grantSchema.optional(), challenge: challengeSchema.optional() });

/** What a server said when it turned a request away. */
export type Challenge = z.infer<typeof challengeSchema>;
export type Tokens = z.infer<typeof tokensSchema>;
export type Grant = z.infer<typeof grantSchema>;
export type Saved = z.infer<typeof savedSchema>;

type Work<T> = (current: Saved, save: (next: Saved | undefined) => Promise<void>) => T | Promise<T>;

/** Where a cluster's store keeps what a file of this name would hold. */
export function loginKey(name: string): string {
  return `oauth/${name}`;
}

/** What is damaged counts as no login. */
export function savedIn(text: string | undefined): Saved {
  try {
    return text === undefined ? {} : (savedSchema.safeParse(JSON.parse(text)).data ?? {});
  } catch {
    return {};
  }
}

/**
 * One server's login: on disk, or under the same name in a cluster's store. Another principal, or another name, URL,
 * client or issuer in the config, means another file.
 */
export class TokenFile {
  readonly name: string;
  readonly #path: string;
  readonly #access: ServerAccess;
  readonly #isMachine: boolean;

  constructor(access: ServerAccess, url: URL, options: OAuthOptions) {
    const { stateDir = ".fairlead", grant, clientId = "", issuer = "", perPrincipal } = options;
    this.#isMachine = grant === "client_credentials";
    const owner = perPrincipal ? [access.principal ?? null] : [];
    const binding = digest([access.name, url.href, this.#isMachine, clientId, issuer, ...owner]);
    const label = access.name.replace(/[^\w-]/gu, "_").slice(0, 40);
    this.name = `${label}-${binding.slice(-32)}.json`;
    this.#path = resolve(stateDir, "oauth", this.name);
    this.#access = access;
  }

  /** A machine's token stays on its disk: a worker that has the secret gets its own, and no other process is to have one. */
  get #documents(): Documents | undefined {
    return this.#isMachine ? undefined : this.#access.documents;
  }

  async exists(): Promise<boolean> {
    return (await this.#text()) !== undefined;
  }

  /** Needs no lock, since the content is only ever replaced whole. */
  async read(): Promise<Saved> {
    return this.#parse(await this.#text());
  }

  /** Runs `work` on the newest content, alone among all processes. Saving `undefined` deletes the login. */
  async edit<T>(work: Work<T>): Promise<T> {
    const documents = this.#documents;
    if (documents) return withLease(documents, loginKey(this.name), () => this.#editStored(documents, work));
    const folder = dirname(this.#path);
    const created = mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (created) writeFileSync(join(created.endsWith("oauth") ? folder : dirname(folder), ".gitignore"), "*\n");
    chmodSync(folder, 0o700);
    return withLock(this.#path.replace(/json$/, "lock"), async () =>
      work(await this.read(), async (next) => this.#write(this.#serialise(next))),
    );
  }

  /** A holder whose lease has run out must not undo a later login or logout. */
  async #editStored<T>(documents: Documents, work: Work<T>): Promise<T> {
    const text = await this.#text();
    return work(this.#parse(text), async (next) => {
      if (!(await documents.swap(loginKey(this.name), text, this.#serialise(next))))
        throw new Error("another process changed the login meanwhile");
    });
  }

  async #text(): Promise<string | undefined> {
    if (this.#documents) return this.#documents.get(loginKey(this.name));
    try {
      // Most servers have no login, and an exception on each of their calls would be slow.
      return statSync(this.#path, { throwIfNoEntry: false }) && readFileSync(this.#path, "utf8");
    } catch (error) {
      return ifMissing(error);
    }
  }

  #write(text: string | undefined): void {
    const temporary = `${this.#path}.new`;
    rmSync(temporary, { force: true });
    if (text === undefined) return rmSync(this.#path, { force: true });
    writeFileSync(temporary, text, { mode: 0o600, flag: "wx", flush: true });
    renameSync(temporary, this.#path);
  }

  #parse(text: string | undefined): Saved {
    const content = savedIn(text);
    this.#keepSecrets(content);
    return content;
  }

  #serialise(content: Saved | undefined): string | undefined {
    if (!content) return undefined;
    this.#keepSecrets(content);
    return JSON.stringify(savedSchema.parse(content));
  }

  #keepSecrets({ grant }: Saved): void {
    this.#access.keepSecrets([grant?.tokens?.access, grant?.tokens?.refresh, grant?.client?.client_secret]);
  }
}
