import assert from "node:assert/strict";
import type { EventBody } from "../../../core/journal/events.ts";
import { create, event, ids, message, type Requirements, timer, TREE } from "./parts.ts";

/** Finding trees, and what they wait for. */
export const LISTING: Requirements = {
  async "lists newest first, by status, open waits and age, in pages"(store) {
    for (const [index, id] of ["run_c", "run_b", TREE].entries()) await create(store, id, index);
    const wait = event({ type: "wait.opened", wait: "wait_1", request: timer }, "run_b");
    const childDone = event({ type: "run.rested", status: "done" }, "run_child");
    await store.append("run_b", {
      after: 1,
      events: [wait, event({ type: "run.rested", status: "waiting" }, "run_b"), childDone],
    });
    assert.deepEqual(ids(await store.list()), [TREE, "run_b", "run_c"]);
    assert.deepEqual(ids(await store.list({ before: TREE, limit: 1 })), ["run_b"]);
    assert.deepEqual(ids(await store.list({ updatedBefore: 2 })), ["run_c"]);
    const waiting = [{ status: "waiting" }, { hasOpenWait: true }, { hasOpenTimer: true }] as const;
    for (const query of waiting) assert.deepEqual(ids(await store.list(query)), ["run_b"]);
    await store.append("run_b", {
      after: 4,
      events: [event({ type: "wait.answered", wait: "wait_1", answer: { decision: "approved" } })],
    });
    for (const query of waiting) assert.deepEqual(await store.list(query), []);
  },

  async "lists a tree as unsettled from the start of a write until its outcome is known"(store) {
    await create(store);
    const call = { call: "call_1", tool: "pay" };
    const story: [EventBody, string[]][] = [
      [{ type: "call.started", ...call, input: {}, attempt: { effect: "write", deadline: 0 } }, [TREE]],
      [{ type: "call.finished", ...call, outcome: { status: "unknown", message: "" } }, [TREE]],
      [{ type: "call.settled", call: "call_1", happened: true }, []],
    ];
    for (const [index, [body, listed]] of story.entries()) {
      await store.append(TREE, { after: index + 1, events: [event(body)] });
      assert.deepEqual(
        [ids(await store.list({ hasUnsettled: true })), await store.list({ hasOpenWait: true })],
        [listed, []],
      );
    }
  },

  async "finds runs and waits by the start of their id, taken literally"(store) {
    await create(store);
    await store.append(TREE, { after: 1, events: [event({ type: "wait.opened", wait: "wait_1", request: timer })] });
    assert.deepEqual(await store.find("wait_"), [{ id: "wait_1", tree: TREE }]);
    assert.deepEqual(await store.find(TREE), [{ id: TREE, tree: TREE }]);
    for (const prefix of ["%", "r_n", "*", "'"]) assert.deepEqual(await store.find(prefix), []);
  },

  async "lists by principal, agent and request, with any other filter"(store, other) {
    const starts = { run_a: ["ann", "desk", "x"], run_b: ["bob", "desk", "x"], run_c: ["ann", "till", "y"] };
    for (const [id, [principal = "", agent = "", request]] of Object.entries(starts)) {
      const started = event({ type: "run.started", agent, principal: { id: principal }, request }, id);
      await store.append(id, { after: 0, events: [started] });
    }
    await create(store, "run_d");
    assert.deepEqual(ids(await other.list({ principal: "ann" })), ["run_c", "run_a"]);
    assert.deepEqual(ids(await other.list({ principal: "ann", before: "run_c", status: "running" })), ["run_a"]);
    assert.deepEqual(ids(await other.list({ principal: "ann", hasOpenWait: true })), []);
    assert.deepEqual(ids(await other.list({ agent: "till" })), ["run_c"]);
    assert.deepEqual(ids(await other.list({ request: "x", limit: 1 })), ["run_b"]);
    assert.deepEqual(
      (await other.list({ limit: 2 })).map(({ principal }) => principal),
      [undefined, "ann"],
    );
  },

  async "searches titles, ids, agents and principals for every word, in any case and taken literally"(store) {
    const started = event({ type: "run.started", agent: "till", principal: { id: "ann" } });
    await store.append(TREE, { after: 0, events: [started, message(" Rückgabe\n of 50% "), message("later")] });
    await create(store, "run_b");
    assert.deepEqual(
      (await store.list()).map(({ title, cursor }) => [title, cursor]),
      [
        ["", 1],
        ["Rückgabe of 50%", 3],
      ],
    );
    for (const search of ["RÜCK", "% Till ANN run_a"]) assert.deepEqual(ids(await store.list({ search })), [TREE]);
    for (const search of ["later", "ann desk", "r_ck", "'", 'ann "'])
      assert.deepEqual(await store.list({ search }), []);
    assert.deepEqual(ids(await store.list({ search: " " })), ["run_b", TREE]);
  },

  async "tells the waits that need a person from those that do not"(store) {
    const asking = { kind: "approval", tool: "pay", input: {}, reason: "", definition: "one" } as const;
    const requests = {
      timer,
      caller: { kind: "caller", tool: "pay", input: {} },
      question: { kind: "question", question: "" },
      asking,
      expiring: { ...asking, expiresAt: 5 },
    } as const;
    for (const [id, request] of Object.entries(requests)) {
      await create(store, id);
      await store.append(id, { after: 1, events: [event({ type: "wait.opened", wait: `wait_${id}`, request }, id)] });
    }
    assert.deepEqual(ids(await store.list({ mayNeedPerson: true })), ["expiring", "asking", "question"]);
    assert.deepEqual(ids(await store.list({ hasOpenTimer: true })), ["expiring", "timer"]);
    assert.deepEqual(ids(await store.list({ hasOpenWait: true })), Object.keys(requests).toReversed());
  },
};
