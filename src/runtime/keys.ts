import { hash, randomBytes } from "node:crypto";
import { FairleadError, rejectUnknownOptions } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { type ApiKey, type Role, ROLES } from "../core/records.ts";
import { shorten, suggest } from "../core/text.ts";
import { lifetime } from "./policy/standing.ts";

export interface KeyOptions {
  /** Whom its requests are from. Several keys may stand for one principal. */
  principal: string;
  roles: readonly Role[];
  /** A note on what it is for. */
  name?: string;
  expiresInMs?: number;
}

export const TOKEN_PREFIX = "flk_";
const PRINTABLE = /^[^\p{C}\s]([^\p{C}]{0,198}[^\p{C}\s])?$/u;

/** The keys to a server. A token is 256 random bits, so a plain hash of it is all that needs storing. */
export class Keys {
  readonly #host: Host;

  /** @internal */
  constructor(host: Host) {
    this.#host = host;
  }

  /** The token cannot be had again. */
  async create(options: KeyOptions): Promise<{ key: ApiKey; token: string }> {
    rejectUnknownOptions("keys.create()", options, ["principal", "roles", "name", "expiresInMs"]);
    checkHolder("key", options);
    const { store, clock } = this.#host;
    const { principal, roles, name, expiresInMs } = options;
    const key: ApiKey = {
      id: clock.id("key"),
      principal,
      roles: ROLES.filter((role) => roles.includes(role)),
      ...(name !== undefined && { name }),
      ...lifetime(clock.now(), expiresInMs),
    };
    const token = TOKEN_PREFIX + randomBytes(32).toString("hex");
    await store.putKey(key, hash("sha256", token));
    return { key, token };
  }

  /** Oldest first, revoked and expired ones included. */
  list(): Promise<ApiKey[]> {
    return this.#host.store.keys();
  }

  /** It holds at once, in every process. The id may be shortened. */
  async revoke(id: string): Promise<ApiKey> {
    const { store, clock } = this.#host;
    const start = typeof id === "string" ? id.replace(/^key_/, "") : "";
    const [key, ...others] = (await store.keys()).filter((each) => start !== "" && each.id.startsWith(`key_${start}`));
    // A token given by mistake must not be echoed.
    const shown = start.startsWith(TOKEN_PREFIX) ? "a token for its id" : `the id \`${shorten(start, 80)}\``;
    if (!key) throw new FairleadError("not_found", `No key has ${shown}. \`fairlead keys\` lists them.`);
    if (others.length > 0) throw new FairleadError("usage", `More than one key has ${shown}. Give more of it.`);
    const revoked = { revokedAt: clock.now(), ...key };
    await store.putKey(revoked);
    return revoked;
  }

  /** The token's key, unless it is revoked or has expired. */
  async verify(token: string): Promise<ApiKey | undefined> {
    const { store, clock } = this.#host;
    const [key] = await store.keys(hash("sha256", token));
    return key && isInForce(key, clock.now()) ? key : undefined;
  }
}

export function isInForce({ revokedAt, expiresAt = Infinity }: ApiKey, now: number): boolean {
  return revokedAt === undefined && now < expiresAt;
}

/** Checks whom a credential is for. */
export function checkHolder(noun: "key" | "link", { principal, roles, name = "none" }: KeyOptions): void {
  for (const [field, text] of Object.entries({ principal, name })) {
    if (typeof text !== "string" || !PRINTABLE.test(text))
      throw new FairleadError(
        "usage",
        `A ${noun}'s ${field} must be 1 to 200 printable characters, with no space at its ends.`,
      );
  }
  if (!Array.isArray(roles) || roles.length === 0)
    throw new FairleadError("usage", `A ${noun} needs one or more of the roles ${ROLES.join(", ")}.`);
  for (const role of roles) {
    if (!ROLES.includes(role)) throw new FairleadError("usage", `There is no role \`${role}\`.${suggest(role, ROLES)}`);
  }
}
