import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { isFull } from "../support/mode.ts";
import { hasPostgres } from "../support/postgres.ts";
import { depot, until, usePostgres } from "./support.ts";

const PROMPTS = ["ship look ship", "refund ship", "ship nap ship", "child refund", "ship hibernate ship"];
const byText = (a, b) => a.localeCompare(b);

describe.runIf(hasPostgres && isFull)("real workers", () => {
  const postgres = usePostgres({});

  test(
    "300 runs outlast a killed worker, a paused one and a restart of the database",
    { timeout: 300_000 },
    async ({ annotate }) => {
      const { project, runtime, store, start, startWorker } = await depot(`${postgres.url}?schema=chaos`);
      const workers = [];
      for (let count = 0; count < 3; count++) {
        const worker = await startWorker();
        const known = workers.map(({ node }) => node);
        const [{ id }] = await postgres.sql("SELECT id FROM chaos.nodes WHERE pools <> '{}' AND id <> ALL ($1)", [
          known,
        ]);
        workers.push({ ...worker, node: id });
      }
      const [killed, paused, spared] = workers;
      const heldBy = async ({ node }) =>
        (await postgres.sql("SELECT id FROM chaos.trees WHERE owner = $1", [node])).map(({ id }) => id);
      const wave = () => Promise.all(Array.from({ length: 100 }, (_, index) => start(PROMPTS[index % PROMPTS.length])));
      const isOver = new AbortController();
      const approving = (async () => {
        while (!isOver.signal.aborted) {
          const waits = (await runtime.list({ status: "waiting", hasOpenWait: true, limit: 300 })).flatMap(
            (run) => run.waits,
          );
          await Promise.all(
            waits.filter(({ kind }) => kind === "approval").map(({ id }) => runtime.approve(id, { waitMs: 0 })),
          );
          await sleep(300);
        }
      })();

      /** Stops a worker that is busy with writes, and gives how long its last run took to be claimed by another. */
      async function failOver(worker, signal) {
        const [effects, starting] = [project.effects.length, wave()];
        await until(async () => project.effects.length > effects + 10 && (await heldBy(worker)).length >= 5);
        worker.child.kill(signal);
        const stoppedAt = Date.now();
        await sleep(200);
        const held = await heldBy(worker);
        const claimedAt = async (id) =>
          (await store.read(id)).find(({ type, at }) => type === "run.claimed" && at > stoppedAt)?.at;
        let ms = 0;
        for (const id of held) ms = Math.max(ms, (await until(() => claimedAt(id))) - stoppedAt);
        return { runs: await starting, held: held.length, ms };
      }
      const afterKill = await failOver(killed, "SIGKILL");
      const afterPause = await failOver(paused, "SIGSTOP");
      paused.child.kill("SIGCONT");
      await until(async () => (await store.list({ status: "running" })).length === 0);

      const effects = project.effects.length;
      const lastWave = await wave();
      await until(() => project.effects.length > effects + 30);
      await postgres.stop();
      // Longer than a lease: nobody may be taken for dead because the database was.
      await sleep(12_000);
      await postgres.start();
      await until(async () => (await store.list({ status: "done" })).length === 300, 150_000);
      isOver.abort();
      await approving;

      const journals = await Promise.all(
        [...afterKill.runs, ...afterPause.runs, ...lastWave].map((id) => store.read(id)),
      );
      const isWrite = ({ type, tool }) => type === "call.finished" && ["ship", "refund"].includes(tool);
      const writesThatAre = (status, some = journals) =>
        some
          .flat()
          .filter((event) => isWrite(event) && event.outcome.status === status)
          .map(({ call }) => call);
      const [made, unknown, happened] = [writesThatAre("ok"), writesThatAre("unknown"), new Set(project.effects)];
      expect(happened.size).toBe(project.effects.length);
      expect(made.length + unknown.length).toBe(600);
      expect([...happened].filter((call) => !unknown.includes(call)).toSorted(byText)).toEqual(made.toSorted(byText));
      const unsettled = (await runtime.list({ hasUnsettled: true })).flatMap((run) =>
        run.unsettled.map(({ id }) => id),
      );
      expect(unsettled.toSorted(byText)).toEqual(unknown.toSorted(byText));
      expect(writesThatAre("unknown", journals.slice(200))).toEqual([]);
      expect((await Array.fromAsync(runtime.audit.verify())).filter(({ damage }) => !damage)).toHaveLength(300);
      expect(Math.min(afterKill.held, afterPause.held, unknown.length)).toBeGreaterThan(0);
      expect(Math.max(afterKill.ms, afterPause.ms)).toBeLessThan(15_000);

      for (const { child } of [paused, spared]) child.kill("SIGTERM");
      expect(await paused.result).toMatchObject({ code: 0, stderr: expect.stringContaining("has taken over") });
      expect((await spared.result).code).toBe(0);
      await annotate(
        `Failover: ${afterKill.ms} ms after a kill, ${afterPause.ms} ms after a pause. ${unknown.length} of 600 writes are unknown.`,
      );
    },
  );

  test("a run that keeps killing its worker is parked, and those beside it finish", { timeout: 300_000 }, async () => {
    const { runtime, store, start, startWorker } = await depot(postgres.newStore());
    const ids = await Promise.all(["look look", "crash", "look nap look"].map(start));
    let deaths = 0;
    const hasRested = async () => (await store.list({ status: "running" })).length === 0;
    for (; deaths < 8; deaths++) {
      const { child } = await startWorker();
      await until(async () => child.signalCode !== null || (await hasRested()), 60_000);
      if (child.signalCode === null) break;
    }
    const parked = { status: "stopped", cause: "crashes", reason: expect.stringContaining("4 times in a row") };
    expect(await Promise.all(ids.map((id) => runtime.get(id)))).toMatchObject([
      { status: "done" },
      parked,
      { status: "done" },
    ]);
    expect(deaths).toBe(4);
    expect(await runtime.cancel(ids[1])).toMatchObject({ cause: "cancelled" });
  });

  test("SIGTERM lets a write finish, and hands the run on at once", async () => {
    const { project, runtime, store, start, startWorker } = await depot(postgres.newStore());
    const first = await startWorker();
    const id = await start("slow look");
    await until(() => project.effects.length > 0);
    first.child.kill("SIGTERM");
    const second = await startWorker();
    expect((await first.result).code).toBe(0);
    expect(await runtime.stream(id).result).toMatchObject({ status: "done", unsettled: [] });
    const outputs = (await store.read(id)).flatMap(({ outcome }) => outcome?.output ?? []);
    expect([outputs, project.effects.length]).toEqual([[first.child.pid, second.child.pid], 1]);
  });
});
