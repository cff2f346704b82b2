import { hash } from "node:crypto";
import { FairleadError, messageOf } from "../core/errors.ts";
import type { JournalEvent, StampedEvent } from "../core/journal/events.ts";
import type { ChainReport } from "../core/store.ts";

/** An event as it is stored. A large field is kept apart under its hash, which the body names. */
export interface Encoded {
  body: string;
  blobs: Map<string, string>;
}

type Fields = Record<string, unknown>;
type ReadBlob = (hash: string) => string | undefined;

/** `UPCASTS[n]` turns an event of version n + 1 into the next version. Stored events are never rewritten. */
const UPCASTS: readonly ((event: Fields) => Fields)[] = [];
const MAX_INLINE_LENGTH = 4096;

export function encode(event: StampedEvent): Encoded {
  const fields: Fields = { v: UPCASTS.length + 1, ...event };
  const blobs = new Map<string, string>();
  const body = JSON.stringify(fields);
  if (body.length <= MAX_INLINE_LENGTH) return { body, blobs };

  const references: Record<string, string> = {};
  for (const [key, value] of Object.entries(fields)) {
    const text = value === undefined ? "" : JSON.stringify(value);
    if (text.length <= MAX_INLINE_LENGTH) continue;
    references[key] = hash("sha256", text);
    blobs.set(references[key], text);
    delete fields[key];
  }
  return { body: JSON.stringify({ ...fields, blobs: references }), blobs };
}

/** The hashes of the blobs that a stored event names. */
export function blobsIn(body: string): string[] {
  const { blobs = {} }: { blobs?: Record<string, string> } = body.includes('"blobs":{') ? JSON.parse(body) : {};
  return Object.values(blobs);
}

export function decode(cursor: number, body: string, readBlob: ReadBlob, upcasts = UPCASTS): JournalEvent {
  const { v, blobs = {}, ...fields }: { v: number; blobs?: Record<string, string> } & Fields = JSON.parse(body);
  if (v > upcasts.length + 1) {
    throw new FairleadError("store", "This run was written by a newer version of Fairlead. Upgrade to open it.");
  }
  for (const [key, reference] of Object.entries(blobs)) {
    const text = readBlob(reference);
    if (text === undefined) throw new Error(`the stored value ${reference} is missing`);
    fields[key] = JSON.parse(text);
  }
  const current = upcasts.slice(v - 1).reduce((event, upcast) => upcast(event), fields);
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- only `encode` writes these, and the chain shows damage
  return { ...current, cursor } as JournalEvent;
}

/** The next hash of a chain. A tree's chain starts from its id. */
export function link(previous: string, body: string): string {
  return hash("sha256", `${previous}\n${body}`);
}

/** Checks every link and blob, and that the chain ends where the tree says that it does. */
export function verifyChain(
  tree: { id: string; cursor: number; head: string },
  rows: Iterable<{ cursor: number; body: string; hash: string }>,
  readBlob: ReadBlob,
): ChainReport {
  const report: ChainReport = { events: 0, head: tree.id };
  const damaged = (problem: string) => ({ ...report, damage: { cursor: report.events + 1, problem } });
  const readChecked: ReadBlob = (reference) => {
    const text = readBlob(reference);
    if (text !== undefined && hash("sha256", text) !== reference)
      throw new Error(`the stored value ${reference} was changed`);
    return text;
  };
  for (const row of rows) {
    if (row.cursor !== report.events + 1) return damaged("the event is missing");
    if (link(report.head, row.body) !== row.hash) return damaged("the event does not match its hash");
    try {
      decode(row.cursor, row.body, readChecked);
    } catch (error) {
      return damaged(messageOf(error));
    }
    report.events++;
    report.head = row.hash;
  }
  return report.events === tree.cursor && report.head === tree.head
    ? report
    : damaged("the journal does not end where it should");
}
