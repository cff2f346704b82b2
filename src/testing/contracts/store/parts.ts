import assert from "node:assert/strict";
import type { Charge, EventBody, StampedEvent } from "../../../core/journal/events.ts";
import type { Mark } from "../../../core/records.ts";
import type { Store } from "../../../core/store.ts";

/** The second store stands for another process. */
export type Requirements = Record<string, (store: Store, other: Store) => Promise<void>>;

export const TREE = "run_a";

export function event(body: EventBody, run = TREE, at = 1000): StampedEvent {
  return { ...body, run, at };
}

export const message = (text: string) => event({ type: "message.received", text });
export const charged = (...charges: Charge[]) => event({ type: "time.charged", charges });
export const timer = { kind: "timer", until: 5, reason: "" } as const;

export async function create(store: Store, id = TREE, at = 1000): Promise<void> {
  assert.equal(
    await store.append(id, { after: 0, events: [event({ type: "run.started", agent: "desk" }, id, at)] }),
    "stored",
  );
}

export const ids = (rows: { id: string }[]) => rows.map(({ id }) => id);

export async function mark(store: Store, ...marks: Mark[]): Promise<void> {
  const after = (await store.read(TREE)).length;
  assert.equal(await store.append(TREE, { after, events: [message("marked")], marks }), "stored");
}
