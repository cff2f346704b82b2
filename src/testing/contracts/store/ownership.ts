import assert from "node:assert/strict";
import { create, event, message, type Requirements, TREE } from "./parts.ts";

/** Who may drive a tree. */
export const OWNERSHIP: Requirements = {
  async "gives a tree to one owner at a time"(store, other) {
    await create(store);
    const epochs = await Promise.all([store.claim(TREE), other.claim(TREE), store.claim(TREE)]);
    assert.equal(epochs.filter((epoch) => epoch !== undefined).length, 1);
    assert.deepEqual([await store.hasLiveOwner(TREE), await other.hasLiveOwner(TREE)], [true, true]);
    assert.equal(await store.claim("run_none"), undefined);
  },

  async "fences an owner that has been replaced, but takes inputs from anyone"(store, other) {
    await create(store);
    const stale = (await store.claim(TREE)) ?? NaN;
    await store.release(TREE, stale);
    assert.equal(await store.append(TREE, { after: 1, epoch: stale, events: [message("released")] }), "fenced");
    const epoch = (await other.claim(TREE)) ?? NaN;
    assert.ok(epoch > stale);
    assert.equal(await store.append(TREE, { after: 1, epoch: stale, events: [message("stale")] }), "fenced");
    await store.release(TREE, stale);
    assert.equal(await store.append(TREE, { after: 1, events: [message("input")] }), "stored");
    assert.equal(await other.append(TREE, { after: 2, epoch, events: [message("owner")] }), "stored");
  },

  async "releases with an append only if the append is stored"(store, other) {
    await create(store);
    const rest = {
      epoch: await store.claim(TREE),
      release: true,
      events: [event({ type: "run.rested", status: "done" })],
    };
    assert.equal(await store.append(TREE, { ...rest, after: 0 }), "behind");
    assert.equal(await other.hasLiveOwner(TREE), true);
    assert.equal(await store.append(TREE, { ...rest, after: 1 }), "stored");
    assert.deepEqual([await store.hasLiveOwner(TREE), await other.hasLiveOwner(TREE)], [false, false]);
  },

  async "lets another take over from an owner that has gone"(store, other) {
    await create(store);
    await store.claim(TREE);
    await store.close();
    assert.notEqual(await other.claim(TREE), undefined);
  },

  async "gives a new tree to a writer that begins it as its owner"(store, other) {
    const begin = { after: 0, epoch: 1, events: [event({ type: "run.started", agent: "desk" })] };
    assert.equal(await store.append(TREE, begin), "stored");
    assert.equal(await other.claim(TREE), undefined);
    assert.equal(await store.append(TREE, { after: 1, epoch: 1, release: true, events: [message("a")] }), "stored");
    assert.equal(await other.claim(TREE), 2);
  },
};
