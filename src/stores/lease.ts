import { randomUUID } from "node:crypto";
import type { Documents } from "../core/shared.ts";

/** A holder that has been silent for so long, being dead, paused or cut off, loses its lease. */
const LEASE_MS = 30_000;
const RENEW_MS = 5000;

/** The right to do something that one process of a cluster may do at a time. */
export class Lease {
  readonly #documents: Documents;
  readonly #key: string;
  readonly #holder = randomUUID();
  #renewing: NodeJS.Timeout | undefined;

  constructor(documents: Documents, name: string) {
    this.#documents = documents;
    this.#key = `lease/${name}`;
  }

  /** Says whether we hold it now. It is then kept until `release`. */
  async take(): Promise<boolean> {
    if (this.#renewing && (await this.#renew())) return true;
    this.#stopRenewing();
    if (!(await this.#documents.swap(this.#key, undefined, this.#holder, LEASE_MS))) return false;
    this.#renewing = setInterval(() => void this.#renew().catch(() => {}), RENEW_MS).unref();
    return true;
  }

  /** Never rejects: a lease that cannot be given back runs out. */
  async release(): Promise<void> {
    if (!this.#renewing) return;
    this.#stopRenewing();
    await this.#documents.swap(this.#key, this.#holder, undefined).catch(() => {});
  }

  #renew(): Promise<boolean> {
    return this.#documents.swap(this.#key, this.#holder, this.#holder, LEASE_MS);
  }

  #stopRenewing(): void {
    clearInterval(this.#renewing);
    this.#renewing = undefined;
  }
}
