import assert from "node:assert/strict";
import { create, ids, message, type Requirements, TREE } from "./parts.ts";

/** What the outbox delivers from. */
export const SUBSCRIPTIONS: Requirements = {
  async "a subscription is changed by one writer at a time, and goes with its tree"(store, other) {
    const first = { tree: TREE, id: "a", kind: "hook", target: { url: "x" }, cursor: 0, failures: 0, revision: "1" };
    assert.equal(await store.putSubscription(first), false);
    await create(store);
    assert.deepEqual([await store.putSubscription(first), await other.putSubscription(first)], [true, false]);
    const next = { ...first, cursor: 1, failures: 2, dueAt: 5, revision: "2" };
    const won = await Promise.all([store, other].map((each) => each.putSubscription(next, "1")));
    assert.equal(won.filter(Boolean).length, 1);
    await store.putSubscription({ ...first, id: "b" });
    assert.deepEqual(await other.subscriptions({ tree: TREE }), [next, { ...first, id: "b" }]);
    await store.removeSubscription(TREE, "a");
    assert.equal(await other.putSubscription(next, "2"), false);
    assert.deepEqual(ids(await other.subscriptions({ tree: TREE })), ["b"]);
    await store.remove(TREE, 1);
    assert.deepEqual(await other.subscriptions({ tree: TREE }), []);
  },

  async "a mark adds a subscription with its events or not at all, and never replaces one"(store, other) {
    await create(store);
    const first = {
      tree: TREE,
      id: "a",
      kind: "k:a",
      target: { n: 1 },
      cursor: 1,
      failures: 0,
      dueAt: 5,
      revision: "1",
    };
    const append = (after: number, subscription = first) =>
      store.append(TREE, { after, events: [message("more")], marks: [{ type: "subscribed", subscription }] });
    await append(1);
    await append(2, { ...first, cursor: 2, revision: "2" });
    assert.equal(await append(2, { ...first, id: "b" }), "behind");
    assert.deepEqual(await other.subscriptions({ tree: TREE }), [first]);

    const ended = { ...first, dueAt: undefined };
    await store.putSubscription({ ...ended, id: "sent" });
    await store.putSubscription({ ...ended, id: "given up", kind: "k:b", failures: 3 });
    await store.putSubscription({ ...first, id: "other", kind: "ok:a" });
    assert.deepEqual(ids(await other.subscriptions({ kindPrefix: "k:" })).toSorted(), ["a", "given up"]);
  },

  async "a subscription is due once its time has come and its tree has moved on"(store, other) {
    await create(store);
    const plain = { tree: TREE, kind: "hook", target: {}, cursor: 0, failures: 0, revision: "1" };
    for (const differences of [
      { id: "due", dueAt: 10 },
      { id: "overdue", dueAt: 5 },
      { id: "later", dueAt: 11 },
      { id: "ended" },
      { id: "other", dueAt: 1, kind: "mail" },
      { id: "level", dueAt: 1, cursor: 1 },
    ])
      await store.putSubscription({ ...plain, ...differences });
    const due = async (limit: number) => ids(await other.subscriptions({ kind: "hook", dueBy: 10, limit }));
    assert.deepEqual(await due(9), ["overdue", "due"]);
    await store.append(TREE, { after: 1, events: [message("more")] });
    assert.deepEqual(await due(2), ["level", "overdue"]);
  },
};
