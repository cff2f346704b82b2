import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { inRepository, Project, serve } from "../cli/project.ts";
import { readLedger } from "../fixtures/servers/shop.ts";
import { isFull } from "../support/mode.ts";

const ORDERS = [1, 2, 3, 4, 5, 6];
const charges = (orders) => orders.map((order) => ({ tool: "till__charge", input: { order } }));

/** Two turns of three charges. Told that one may have taken effect, this model sends it again. */
function script({ step, results }) {
  const doubted = results.findIndex((text) => text.includes("may have taken effect"));
  if (step === 0) return { calls: charges([1, 2, 3]) };
  if (step === 1) return { calls: charges(doubted < 0 ? [4, 5, 6] : [4, 5, 6, 1 + doubted]) };
  return step === 2 && doubted >= 0 ? { calls: charges([4 + doubted]) } : "done";
}

const SETUPS = {
  "a plain write": { target: "order" },
  "a write with an idempotency argument": { idempotencyArgument: "key" },
  "a write that can be reconciled": {
    timeoutMs: 2000,
    reconcile: {
      tool: "till__find",
      input: { order: "{{input.order}}" },
      happenedWhen: { found: true },
      notHappenedWhen: { found: false },
    },
  },
};

// An undisturbed run has 29 events. A kill comes just after the journal has so many, or the till so many charges.
const POINTS = isFull
  ? [...Array.from({ length: 26 }, (_, index) => ["events", index + 2]), ...ORDERS.map((count) => ["charges", count])]
  : [
      ["events", 10],
      ["charges", 2],
    ];

function journalLength(path) {
  try {
    using database = new DatabaseSync(path, { readOnly: true });
    return database.prepare("SELECT count(*) AS count FROM events").get().count;
  } catch {
    return 0;
  }
}

describe.each(Object.entries(SETUPS))("SIGKILL around %s", (setup, override) => {
  test.each(POINTS)("after %s: %i, nothing is silently repeated and no call is lost", async (what, count) => {
    const project = new Project();
    const ledger = project.path("ledger");
    project.write("fairlead.json", {
      model: "fake/m",
      providers: { fake: (await serve(script)).provider },
      mcpServers: {
        till: { command: process.execPath, args: [inRepository("test/fixtures/servers/till.ts"), ledger] },
      },
      tools: { till__charge: override },
      policy: { allow: ["till__*"] },
    });
    const { child, result } = project.start("run", "Charge them all");
    child.stdin.end();
    const progress = () =>
      what === "events" ? journalLength(project.path(".fairlead/fairlead.db")) : readLedger(ledger).length;
    while (progress() < count && child.exitCode === null) await sleep(1);
    child.kill("SIGKILL");
    await result;

    let run = (await project.run("resume", "last", "--json")).json;
    // Only a repeat of the unknown write may ask, and it must.
    expect(run.waits.map(({ input }) => input)).toEqual(run.unsettled.map(({ input }) => input));
    if (run.status === "waiting") run = await project.json(0, "deny", run.waits[0].id);
    expect(run.status).toBe("done");
    expect(run.unsettled.length).toBeLessThanOrEqual(setup === "a plain write" ? 1 : 0);

    const charged = readLedger(ledger).map(({ order }) => order);
    const unknown = run.unsettled.map(({ input }) => input.order);
    expect(charged).toEqual(ORDERS.filter((order) => charged.includes(order) || !unknown.includes(order)));
    expect((await project.run("audit", "verify")).code).toBe(0);
  });
});
