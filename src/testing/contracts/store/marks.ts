import assert from "node:assert/strict";
import type { Mark, StandingApproval } from "../../../core/records.ts";
import { charged, create, ids, mark, message, type Requirements, TREE } from "./parts.ts";

const subject = { agent: "desk", tool: "pay", definition: "one" };
const streak = { ...subject, id: "proposal_1", commands: [] };
const approval = (id: string, rest: Partial<StandingApproval> = {}) => ({ ...subject, id, createdAt: 1, ...rest });
const granted = (...given: Parameters<typeof approval>): Mark => ({ type: "granted", approval: approval(...given) });

/** What outlives its tree: standing approvals, streaks, tallies, labels and spend. */
export const MARKS: Requirements = {
  async "applies marks with their events, or neither"(store, other) {
    await create(store);
    const marks: Mark[] = [
      granted("approval_1", { commands: ["git commit *"], when: { n: { lt: 5 } }, by: "ann" }),
      { type: "extended", streak },
      { type: "counted", tool: "pay", counters: ["ok"] },
    ];
    const events = [message("a")];
    const overCap = [charged({ account: "today", unit: "usd", amount: 2, cap: 1 })];
    assert.equal(await store.append(TREE, { after: 1, epoch: 7, events, marks }), "fenced");
    assert.equal(await store.append(TREE, { after: 1, events: overCap, marks }), "over-cap");
    const results = await Promise.all([store, other].map((each) => each.append(TREE, { after: 1, events, marks })));
    assert.deepEqual(results.toSorted(), ["behind", "stored"]);
    assert.deepEqual(await other.approvals(), [
      approval("approval_1", { commands: ["git commit *"], when: { n: { lt: 5 } }, by: "ann" }),
    ]);
    assert.deepEqual(await other.streaks(1), [{ ...streak, length: 1 }]);
    assert.deepEqual(await other.tallies(), [{ tool: "pay", counter: "ok", count: 1 }]);
  },

  async "finds a tool's approvals for a run, oldest first, until they are revoked"(store, other) {
    await create(store);
    await mark(
      store,
      granted("d", { run: TREE }),
      granted("c"),
      granted("b", { run: "run_b" }),
      granted("a", { tool: "mail" }),
    );
    assert.deepEqual(ids(await other.approvals()), ["d", "c", "b", "a"]);
    assert.deepEqual(ids(await other.approvals({ tool: "pay", run: TREE })), ["d", "c"]);
    assert.deepEqual([await other.revoke("c"), await store.revoke("c")], [true, false]);
    assert.deepEqual(ids(await store.approvals({ tool: "pay", run: TREE })), ["d"]);
  },

  async "redeems a streak once, and not after it is broken"(store, other) {
    await create(store);
    const extended: Mark = { type: "extended", streak };
    await mark(store, extended, extended);
    const read = { ...streak, length: 2 };
    assert.deepEqual([await other.streaks(2), await other.streaks(3)], [[read], []]);
    await mark(store, { type: "broken", tool: "pay" }, extended);
    assert.equal(await other.redeem(read, approval("late")), false);
    await mark(store, extended, { type: "broken", tool: "mail" });
    const results = await Promise.all([store.redeem(read, approval("a")), other.redeem(read, approval("b"))]);
    assert.deepEqual(
      [results.filter(Boolean).length, (await store.approvals()).length, await store.streaks(1)],
      [1, 1, []],
    );
  },

  async "lapses only the tool's earned approvals"(store) {
    await create(store);
    await mark(store, granted("a"), granted("b", { isEarned: true }), granted("c", { tool: "mail", isEarned: true }));
    await mark(store, { type: "broken", tool: "pay" });
    assert.deepEqual(ids(await store.approvals()), ["a", "b", "c"]);
    await mark(store, { type: "broken", tool: "pay", lapses: true });
    assert.deepEqual(ids(await store.approvals()), ["a", "c"]);
  },

  async "ends what a subject had under another definition"(store) {
    await create(store);
    const kept = [{ definition: "two" }, { principal: "ann" }, { agent: "other" }, { tool: "mail" }];
    await mark(
      store,
      granted("old"),
      { type: "extended", streak },
      ...kept.map((rest, index) => granted(`${index}`, rest)),
    );
    await mark(store, { type: "defined", subject: { ...subject, definition: "two" } });
    assert.deepEqual([ids(await store.approvals()), await store.streaks(1)], [["0", "1", "2", "3"], []]);
  },

  async "keeps tallies and lasting approvals when their tree is removed"(store) {
    await create(store);
    const ok: Mark = { type: "counted", tool: "pay", counters: ["ok"] };
    await mark(store, ok, ok, { ...ok, tool: "mail" }, granted("a", { run: TREE }), granted("b"));
    assert.equal(await store.remove(TREE, 2), true);
    assert.deepEqual(await store.tallies("pay"), [{ tool: "pay", counter: "ok", count: 2 }]);
    assert.deepEqual(ids(await store.approvals()), ["b"]);
  },

  async "gathers a principal's labels until they expire"(store, other) {
    const label = (source: string) => ({ kind: "private", source }) as const;
    const labelled = (source: string, at: number) =>
      mark(store, { type: "labelled", principal: "ann", labels: [label(source)], at, expiresAt: at + 10 });
    await create(store);
    await labelled("a", 0);
    await labelled("b", 9);
    assert.deepEqual(await other.labels("ann"), { labels: [label("a"), label("b")], expiresAt: 19 });
    await labelled("c", 19);
    assert.deepEqual(await other.labels("ann"), { labels: [label("c")], expiresAt: 29 });
    assert.equal(await other.labels("bob"), undefined);
  },

  async "adds up spend by day, agent, model and principal, and keeps it when its tree is removed"(store, other) {
    const amounts = (n: number) => ({
      usd: n / 4,
      requests: n,
      unpriced: 2 * n,
      inputTokens: 3 * n,
      cacheReadTokens: 4 * n,
      cacheWriteTokens: 5 * n,
      outputTokens: 6 * n,
    });
    const row = { day: "2030-01-02", agent: "desk", model: "a/b", ...amounts(1) };
    const [early, anns] = [
      { ...row, day: "2030-01-01" },
      { ...row, day: "2030-01-03", principal: "ann" },
    ];
    await create(store);
    await mark(store, ...[anns, row, early, row].map((each): Mark => ({ type: "spent", row: each })));
    assert.equal(await store.remove(TREE, 2), true);
    const range = { from: early.day, to: anns.day };
    assert.deepEqual(await other.spend(range), [early, { ...row, ...amounts(2) }, anns]);
    assert.deepEqual(await other.spend({ ...range, to: early.day }), [early]);
    assert.deepEqual(await other.spend({ ...range, principal: "ann" }), [anns]);
  },
};
