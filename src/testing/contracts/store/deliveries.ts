import assert from "node:assert/strict";
import type { DeliveryRecord } from "../../../core/delivery.ts";
import { ids, type Requirements } from "./parts.ts";

function delivery(id: string, differences: Partial<DeliveryRecord> = {}): DeliveryRecord {
  const plain = { trigger: "hook", eventId: id, receivedAt: 1000, failures: 0, replays: 0, revision: "1" };
  return { id, status: "pending", dueAt: 0, ...plain, ...differences };
}

/** The triggers' deliveries. */
export const DELIVERIES: Requirements = {
  async "of two who add one delivery, one does, and it reads back exactly"({ deliveries }, other) {
    const odd = "nul \0, lone \ud800";
    const [first, content] = [delivery("d1", { key: odd, type: odd }), { payload: { [odd]: odd } }];
    const added = await Promise.all([deliveries.add(first, content), other.deliveries.add(first, content)]);
    assert.equal(added.filter(Boolean).length, 1);
    assert.equal(await deliveries.add(delivery("d1"), { payload: "later" }), false);
    assert.deepEqual(await other.deliveries.list({ limit: 9 }), [first]);
    assert.deepEqual(await other.deliveries.content("d1"), content);
    assert.equal(await deliveries.content("d2"), undefined);
  },

  async "a delivery changes only from the revision that was read, and a slot has one holder"({ deliveries }, other) {
    const working = (id: string, trigger = "hook") =>
      delivery(id, { trigger, status: "working", slot: 0, revision: "2" });
    for (const each of [delivery("d1"), delivery("d2"), delivery("d3", { trigger: "cron" })])
      await deliveries.add(each);
    assert.equal(await deliveries.change(working("d1"), "0"), false);
    const taken = await Promise.all([
      deliveries.change(working("d1"), "1"),
      other.deliveries.change(working("d2"), "1"),
    ]);
    assert.equal(taken.filter(Boolean).length, 1);
    assert.equal(await deliveries.change(working("d3", "cron"), "1"), true);
    const [holder, next] = taken[0] ? ["d1", "d2"] : ["d2", "d1"];
    assert.equal(await deliveries.change(delivery(holder, { status: "handled", revision: "3" }), "2"), true);
    assert.equal(await other.deliveries.change(working(next), "1"), true);
    assert.deepEqual([await deliveries.count("hook", "working"), await deliveries.count("hook", "pending")], [1, 0]);
  },

  async "only the first open delivery of a key is due, and none while one of them works"({ deliveries }, other) {
    for (const each of [
      delivery("over", { key: "a", status: "failed" }),
      delivery("a1", { key: "a" }),
      delivery("b1", { key: "b", dueAt: 11 }),
      delivery("c1", { key: "c" }),
      delivery("free1"),
      delivery("a2", { key: "a" }),
      delivery("b2", { key: "b" }),
      delivery("c2", { key: "c", status: "working", slot: 0 }),
      delivery("elsewhere", { trigger: "cron", key: "d" }),
      delivery("d1", { key: "d", dueAt: 10 }),
      delivery("free2"),
    ])
      await deliveries.add(each);
    assert.deepEqual(ids(await other.deliveries.due("hook", 10, 9)), ["a1", "free1", "d1", "free2"]);
    assert.deepEqual(ids(await other.deliveries.due("hook", 11, 2)), ["a1", "b1"]);
  },

  async "deliveries are listed newest first, by trigger, status, prefix and page"({ deliveries }) {
    for (const each of [delivery("ab"), delivery("b%", { trigger: "cron" }), delivery("ac", { status: "failed" })])
      await deliveries.add(each);
    const list = async (query: object) => ids(await deliveries.list({ limit: 9, ...query }));
    assert.deepEqual(await list({}), ["ac", "b%", "ab"]);
    assert.deepEqual(await list({ trigger: "hook", status: "pending" }), ["ab"]);
    assert.deepEqual([await list({ prefix: "a" }), await list({ prefix: "%" })], [["ac", "ab"], []]);
    assert.deepEqual(await list({ before: "ac", limit: 1 }), ["b%"]);
  },

  async "pruning takes only old deliveries that are over, or only their content"({ deliveries }) {
    const all = [
      ...(["pending", "failed", "handled", "ignored"] as const).map((status) => delivery(status, { status })),
      delivery("new", { status: "handled", receivedAt: 2000 }),
    ];
    for (const each of all) await deliveries.add(each, { text: "hi" });
    await deliveries.prune(2000, "content");
    const kept = await Promise.all(all.map(async ({ id }) => (await deliveries.content(id)) !== undefined));
    assert.deepEqual([kept, (await deliveries.list({ limit: 9 })).length], [[true, true, false, false, true], 5]);
    await deliveries.prune(2000, "all");
    assert.deepEqual(ids(await deliveries.list({ limit: 9 })), ["new", "failed", "pending"]);
  },

  async "each trigger has one bookmark"({ deliveries }, other) {
    assert.equal(await deliveries.bookmark("hook"), undefined);
    for (const after of [1, 2]) await deliveries.putBookmark("hook", { after });
    assert.deepEqual(
      [await other.deliveries.bookmark("hook"), await deliveries.bookmark("cron")],
      [{ after: 2 }, undefined],
    );
  },
};
