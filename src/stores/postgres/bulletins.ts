import type { Client } from "pg";
import type { Delta } from "../../core/journal/events.ts";
import { sliceText } from "../../core/text.ts";
import { type Database, type Query, queryOn } from "./database.ts";

export type Bulletin =
  /** The tree has new events. */
  | { tree: string; delta?: undefined; queue?: undefined }
  | { tree: string; delta: Delta; queue?: undefined }
  /** The queue has a new job. */
  | { queue: string; tree?: undefined; delta?: undefined };

/** Postgres takes 8,000 bytes in a notification. */
const MAX_BYTES = 7800;
/** So many characters fit, however they are escaped. */
const MAX_TEXT_LENGTH = 1000;
const GATHER_MS = 10;

/**
 * Hints between the processes on one store. Any may be lost, so whoever hears them also polls. They are sent in
 * batches, and apart from the commits that they tell of: a transaction that notifies holds one lock for the whole
 * server while it syncs.
 */
export class Bulletins {
  readonly #database: Database;
  readonly #sender: string;
  readonly #hearers = new Set<(bulletin: Bulletin) => void>();
  #unsent: Bulletin[] = [];
  #sending: Promise<void> | undefined;
  #client: Promise<Client> | undefined;

  constructor(database: Database, sender: string) {
    this.#database = database;
    this.#sender = sender;
  }

  /** Of what other processes post. */
  hear(hearer: (bulletin: Bulletin) => void): () => void {
    this.#hearers.add(hearer);
    return () => this.#hearers.delete(hearer);
  }

  post(bulletin: Bulletin): void {
    this.#unsent.push(bulletin);
    this.#sending ??= this.#sendAll();
  }

  /** Runs `work` on the connection that listens, once, making that anew if it was lost. */
  async use<T>(work: (query: Query) => Promise<T>): Promise<T> {
    const client = (this.#client ??= this.#listen());
    try {
      return await work(queryOn(await client));
    } catch (error) {
      if (this.#client === client) void this.#disconnect();
      throw error;
    }
  }

  async close(): Promise<void> {
    await this.#sending;
    await this.#disconnect();
  }

  async #disconnect(): Promise<void> {
    const client = this.#client;
    this.#client = undefined;
    await client?.then((connected) => connected.end()).catch(() => {});
  }

  async #listen(): Promise<Client> {
    const client = await this.#database.connectApart();
    client.on("notification", ({ payload = "" }) => {
      if (payload.startsWith(this.#sender)) return;
      for (const bulletin of unpack(payload)) for (const hearer of this.#hearers) hearer(bulletin);
    });
    await client.query(`LISTEN "${this.#database.address.schema}"`);
    return client;
  }

  async #sendAll(): Promise<void> {
    while (this.#unsent.length > 0) {
      await new Promise((resolve) => setTimeout(resolve, GATHER_MS));
      const payloads = pack(this.#sender, this.#unsent.splice(0));
      const notify = "SELECT pg_notify($1, payload) FROM unnest($2::text[]) AS payload";
      await this.#database.once(notify, [this.#database.address.schema, payloads]).catch(() => {});
    }
    this.#sending = undefined;
  }
}

/** Each payload is the sender and a number, which keeps Postgres from dropping it as a repeat, and then lines of JSON. */
export function pack(sender: string, bulletins: readonly Bulletin[]): string[] {
  const hints = new Set(bulletins.flatMap((bulletin) => (bulletin.delta ? [] : JSON.stringify(bulletin))));
  const lines = [...bulletins.flatMap(piecesOf).map((piece) => JSON.stringify(piece)), ...hints];
  const payloads: string[] = [];
  let bytes = Infinity;
  for (const line of lines) {
    const size = Buffer.byteLength(line) + 1;
    if ((bytes += size) <= MAX_BYTES) payloads[payloads.length - 1] += `\n${line}`;
    else [payloads[payloads.length], bytes] = [`${sender} ${payloads.length}\n${line}`, size];
  }
  return payloads;
}

export function unpack(payload: string): Bulletin[] {
  try {
    return payload
      .split("\n")
      .slice(1)
      .map((line): Bulletin => JSON.parse(line));
  } catch {
    // Anyone who can connect may notify on any channel.
    return [];
  }
}

function piecesOf({ tree, delta }: Bulletin): Bulletin[] {
  if (!delta) return [];
  const count = delta.type === "progress.delta" ? 1 : Math.ceil(delta.text.length / MAX_TEXT_LENGTH);
  return Array.from({ length: count }, (_, index) => {
    const text = sliceText(delta.text, index * MAX_TEXT_LENGTH, (index + 1) * MAX_TEXT_LENGTH);
    return { tree, delta: { ...delta, text } };
  });
}
