import assert from "node:assert/strict";
import { charged, create, ids, message, type Requirements, TREE } from "./parts.ts";

/** Appending, reading and removing. */
export const JOURNAL: Requirements = {
  async "reads back what was appended, in order, after any cursor"(store, other) {
    await create(store);
    const events = [message("ünïcode \0 😀"), message("large ".repeat(100_000))];
    assert.equal(await store.append(TREE, { after: 1, events }), "stored");
    assert.deepEqual(
      await other.read(TREE, 1),
      events.map((each, index) => ({ ...each, cursor: index + 2 })),
    );
    assert.deepEqual([await other.read(TREE, 3), await other.read("run_none")], [[], []]);
  },

  async "stores only one of several appends that follow the same cursor"(store, other) {
    await create(store);
    const results = await Promise.all(
      [store, other, store].map((each) => each.append(TREE, { after: 1, events: [message("a"), message("b")] })),
    );
    assert.deepEqual(results.toSorted(), ["behind", "behind", "stored"]);
    assert.equal((await store.read(TREE)).length, 3);
  },

  async "a bad append stores nothing, and harms no other"(store) {
    await create(store);
    const bad = store.append("run_b", { after: 0, events: [message("no start")] });
    const good = store.append(TREE, { after: 1, events: [message("fine")] });
    await assert.rejects(bad);
    assert.equal(await good, "stored");
    assert.deepEqual(ids(await store.list()), [TREE]);
  },

  async "tells a watcher of another's append"(store, other) {
    await create(store);
    const seen = Promise.withResolvers<void>();
    const stop = store.watch(
      TREE,
      () => void store.read(TREE, 1).then((events) => events.length > 0 && seen.resolve(), seen.reject),
    );
    await other.append(TREE, { after: 1, events: [message("hello")] });
    await seen.promise;
    stop();
  },

  async "applies charges with their events, or neither"(store, other) {
    await create(store);
    const usd = { account: "today", unit: "usd", cap: 1 } as const;
    const steps = { account: "today", unit: "steps", amount: 1 } as const;
    assert.equal(await store.append(TREE, { after: 1, events: [charged({ ...usd, amount: 0.75 })] }), "stored");
    assert.equal(await other.append(TREE, { after: 2, events: [charged(steps, { ...usd, amount: 0.5 })] }), "over-cap");
    assert.equal(await other.append(TREE, { after: 2, events: [charged({ ...usd, amount: -0.25 })] }), "stored");
    assert.deepEqual([await store.total(usd), await store.total(steps), (await store.read(TREE)).length], [0.5, 0, 3]);
  },

  async "chains each tree's events"(store) {
    await create(store);
    const before = await store.verify(TREE);
    await store.append(TREE, { after: 1, events: [message("large ".repeat(10_000))] });
    const after = await store.verify(TREE);
    assert.deepEqual([after.events, after.damage], [2, undefined]);
    assert.notEqual(after.head, before.head);
    assert.deepEqual(await store.hashes(TREE), [before.head, after.head]);
  },

  async "removes a whole tree, unless it is owned or has moved, and keeps what others share"(store) {
    const large = message("shared ".repeat(10_000));
    for (const id of [TREE, "run_b"]) {
      await create(store, id);
      await store.append(id, { after: 1, events: [large] });
    }
    const epoch = (await store.claim(TREE)) ?? NaN;
    assert.equal(await store.remove(TREE, 2), false);
    await store.release(TREE, epoch);
    assert.deepEqual([await store.remove(TREE, 1), await store.remove(TREE, 2)], [false, true]);
    assert.deepEqual([await store.read(TREE), await store.find(TREE), ids(await store.list())], [[], [], ["run_b"]]);
    assert.deepEqual(await store.read("run_b", 1), [{ ...large, cursor: 2 }]);
    await assert.rejects(store.append(TREE, { after: 2, events: [message("too late")] }));
  },

  async "reads a page of events"(store) {
    await create(store);
    await store.append(TREE, { after: 1, events: ["a", "b", "c"].map(message) });
    assert.deepEqual(
      (await store.read(TREE, 1, 2)).map(({ cursor }) => cursor),
      [2, 3],
    );
  },
};
