// Every later version must open these stores whole, and carry their runs on.
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { hasPostgres, program, startPostgres } from "../../support/postgres.ts";
import { tempFolder } from "../../support/runs.ts";
import { openDesk } from "./program.ts";

const here = (name) => join(import.meta.dirname, name);
const EXPECTED = JSON.parse(readFileSync(here("expected.json"), "utf8"));

let postgres;
beforeAll(async () => void (postgres = hasPostgres && (await startPostgres({ fsync: "off" }))));
afterAll(() => postgres && postgres.close());

const RESTORE = {
  sqlite() {
    const copy = join(tempFolder(), "fairlead.db");
    copyFileSync(here("sqlite.db"), copy);
    return copy;
  },
  postgres() {
    execFileSync(program("psql"), ["--quiet", "--set=ON_ERROR_STOP=1", "--file", here("postgres.sql"), postgres.url]);
    return postgres.url;
  },
};

describe.each(["sqlite", "postgres"])("a %s store of 0.1", (kind) => {
  test.runIf(kind === "sqlite" || hasPostgres)("opens whole, and every run in it goes on", async () => {
    const { runs, heads, bodies, token, delivery } = EXPECTED[kind];
    const effects = [];
    const runtime = await openDesk({ store: RESTORE[kind](), stateDir: tempFolder(), effects });
    onTestFinished(() => runtime.close());

    const chains = await Array.fromAsync(runtime.audit.verify());
    expect(chains.filter(({ damage }) => damage)).toEqual([]);
    expect(Object.fromEntries(chains.map(({ id, head }) => [id, head]))).toEqual(heads);
    for (const [name, run] of Object.entries(runs)) expect(await runtime.get(run.id), name).toMatchObject(run);
    // Providers sign and cache what they were sent, so a history must always give the same bytes.
    for (const [name, body] of Object.entries(bodies))
      expect((await runtime.audit.request(runs[name].id)).body).toBe(body);
    expect(await runtime.keys.verify(token)).toMatchObject({ principal: "dana", roles: ["run"] });
    expect((await runtime.audit.events(runs.compacted.id)).map(({ type }) => type)).toContain("history.compacted");

    const approve = ({ waits }) => runtime.approve(waits[0].id);
    const endings = [
      ["approval", approve, ["refund approval"]],
      ["child", approve, ["refund approval"]],
      ["script", approve, ["refund script"]],
      ["plan", approve, ["note planned", "refund planned"]],
      ["compacted", approve, ["refund compacted"]],
      ["question", ({ waits }) => runtime.answer(waits[0].id, 5), ["note question 5"]],
      ["workflow", ({ id }) => runtime.signal(id, "paid", 7), ["note workflow paid 7"]],
      ["timer", ({ id }) => runtime.resume(id), ["note timer"]],
      ["killed", ({ id }) => runtime.resume(id), []],
      ["limit", ({ id }) => runtime.resume(id, { limits: { steps: 5 } }), ["note limit 2"]],
      ["unknown", ({ unsettled }) => runtime.settle(unsettled[0].id, { happened: false }), []],
      ["done", ({ id }) => runtime.undo(id), ["unnote done"]],
      ["standing", () => runtime.run("desk", "approval", { principal: { id: "dana" } }), ["refund approval"]],
    ];
    for (const [name, carryOn, done] of endings) {
      const ended = { status: "done", text: expect.stringMatching(/^Ended/), waits: [], unsettled: [] };
      expect(await carryOn(runs[name]), name).toMatchObject(ended);
      expect(effects.splice(0), name).toEqual(done);
    }

    expect(await runtime.triggers.delivery(delivery)).toMatchObject({ status: "pending", payload: { orderId: "1" } });
    await runtime.triggers.start();
    await vi.waitUntil(async () => (await runtime.triggers.delivery(delivery)).status === "handled", 30_000);
    expect(await runtime.triggers.deliver("orders", { id: "event-1" })).toMatchObject({ id: delivery, isRepeat: true });
  });
});
