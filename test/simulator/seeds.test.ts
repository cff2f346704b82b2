import { expect, test } from "vitest";
import { simulate } from "../../src/testing/index.ts";
import { isFull } from "../support/mode.ts";

/** The first short seed in which a script with this text runs to its end. */
async function seedWith(text) {
  for (let seed = 1; seed <= 1000; seed++) {
    const { events, writes } = await simulate(seed, { only: { write: 0, fault: "crash before" } });
    if (writes > 25) continue;
    const scripts = events.filter(({ input }) => input?.code?.includes(text)).map(({ call }) => call);
    if (events.some(({ call, outcome }) => scripts.includes(call) && outcome?.status === "ok")) return seed;
  }
  throw new Error(`No seed runs a script with ${text}`);
}

test("1,000 seeds break no promise, and between them reach every kind of trouble", async () => {
  const seen = new Set();
  for (let seed = 1; seed <= 1000; seed++) {
    const { violations, faults, events } = await simulate(seed);
    expect(violations).toEqual([]);
    for (const fault of faults) seen.add(fault);
    for (const { type, tool, outcome } of events) {
      if (type === "call.finished" && tool === "run_code") seen.add(`script ${outcome.status}`);
      if (outcome?.output?.includes?.("After a race")) seen.add("script left a race");
    }
    for (const event of events)
      seen.add(
        [
          event.type,
          event.outcome?.status ??
            event.cause ??
            event.request?.kind ??
            (event.by === "reconcile" ? event.happened : ""),
        ]
          .join(" ")
          .trim(),
      );
  }
  expect([...seen]).toEqual(
    expect.arrayContaining([
      "crash before",
      "crash after",
      "disk full",
      "reply lost",
      ...["ok", "error", "denied", "cancelled", "unknown"].map((status) => `call.finished ${status}`),
      ...["usd", "tokens", "steps", "calls", "per-day", "cancelled", "interrupted", "undo"].map(
        (cause) => `run.rested ${cause}`,
      ),
      ...["approval", "question", "timer"].map((kind) => `wait.opened ${kind}`),
      "call.settled true",
      "call.settled false",
      "call.settled",
      "model.failed",
      "call.paused",
      "call.scored",
      "call.fingerprinted",
      "undo.finished",
      "signal.received",
      "rollback.finished",
      ...["ok", "error", "cancelled", "left a race"].map((end) => `script ${end}`),
    ]),
  );
}, 180_000);

test("a crash just before, and just after, every single write breaks no promise", async () => {
  let crashes = 0;
  const seeds = [
    ...(isFull ? [1, 2, 3, 4, 5, 6, 7, 8] : [1]),
    await seedWith("Promise.all(["),
    await seedWith("Promise.race("),
  ];
  for (const seed of new Set(seeds)) {
    const { writes } = await simulate(seed, { only: { write: 0, fault: "crash before" } });
    for (let write = 1; write <= writes; write++) {
      for (const fault of ["crash before", "crash after"]) {
        const { violations, faults } = await simulate(seed, { only: { write, fault } });
        expect({ violations, faults }, `write ${write}`).toEqual({ violations: [], faults: [fault] });
        crashes++;
      }
    }
  }
  expect(crashes).toBeGreaterThan(20 * seeds.length);
}, 180_000);

test("a seed always gives the same story", async () => {
  expect(await simulate(7)).toEqual(await simulate(7));
  expect((await simulate(7)).events).not.toEqual((await simulate(8)).events);
  const scripted = await seedWith("Promise.race(");
  expect(await simulate(scripted)).toEqual(await simulate(scripted));
});
