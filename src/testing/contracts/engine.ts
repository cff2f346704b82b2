import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { DEFAULT_POOL, type Engine } from "../../core/engine.ts";
import type { ContractCase } from "./case.ts";

interface Advance {
  tree: string;
  at: number;
  end(): void;
}

/** Each advance stays in flight until the case ends it. `nth(n)` waits for the one with that index. */
interface Probe {
  advances: Advance[];
  nth: (index: number) => Promise<Advance>;
}

const REQUIREMENTS: Record<string, (engine: Engine, probe: Probe) => Promise<void>> = {
  async "advances different trees side by side"(engine, { nth }) {
    await Promise.all([engine.wake("a"), engine.wake("b")]);
    assert.deepEqual([(await nth(0)).tree, (await nth(1)).tree].toSorted(), ["a", "b"]);
  },

  async "turns the wakes that arrive during an advance into one more, after it"(engine, { nth, advances }) {
    await engine.wake("a");
    const first = await nth(0);
    for (let count = 0; count < 5; count++) await engine.wake("a");
    await engine.wake("marker");
    assert.equal((await nth(1)).tree, "marker");
    first.end();
    (await nth(2)).end();
    await nextTurn();
    await engine.wake("last");
    await nth(3);
    assert.deepEqual(
      advances.map(({ tree }) => tree),
      ["a", "marker", "a", "last"],
    );
  },

  async "keeps a timed wake until it is due, without holding up an immediate one"(engine, { nth }) {
    const at = Date.now() + 200;
    await engine.wake("far", Date.now() + 40 * 86_400_000);
    await engine.wake("a", at);
    await engine.wake("a");
    (await nth(0)).end();
    const timed = await nth(1);
    assert.equal(timed.tree, "a");
    assert.ok(timed.at >= at);
  },

  async "closes once the advances in flight have ended, and starts no more"(engine, { nth, advances }) {
    await engine.wake("a");
    const advance = await nth(0);
    await engine.wake("a");
    const closing = engine.close().then(() => "closed");
    assert.equal(await Promise.race([closing, nextTurn("open")]), "open");
    advance.end();
    await closing;
    assert.equal(advances.length, 1);
  },
};

/** What the runtime needs of an engine. */
export function engineContract(create: () => Engine | Promise<Engine>): ContractCase[] {
  return Object.entries(REQUIREMENTS).map(([name, check]) => ({
    name,
    async run() {
      const engine = await create();
      const advances: Advance[] = [];
      const begun = new EventEmitter();
      engine.start((tree) => new Promise((end) => begun.emit("advance", advances.push({ tree, at: Date.now(), end }))));
      const nth = async (index: number): Promise<Advance> =>
        advances[index] ?? once(begun, "advance").then(() => nth(index));
      try {
        await engine.work?.({ pools: [DEFAULT_POOL], concurrency: 10 });
        await check(engine, { advances, nth });
      } finally {
        for (const advance of advances) advance.end();
        await engine.close();
      }
    },
  }));
}
