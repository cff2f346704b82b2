import assert from "node:assert/strict";
import type { Charge, EventBody, StampedEvent } from "../../core/journal/events.ts";
import type { ApiKey, Mark, Session, StandingApproval, Store } from "../../core/store.ts";
import { DELIVERY_REQUIREMENTS } from "./deliveries.ts";

/** One requirement of an interface. Hand `name` and `run` to any test runner. */
export interface ContractCase {
  name: string;
  run(): Promise<void>;
}

/** Opens an empty store, and a second handle on the same data that stands for another process. */
export type OpenStores = () => Promise<[Store, Store]>;

const TREE = "run_a";

function event(body: EventBody, run = TREE, at = 1000): StampedEvent {
  return { ...body, run, at };
}

const message = (text: string) => event({ type: "message.received", text });
const charged = (...charges: Charge[]) => event({ type: "time.charged", charges });
const timer = { kind: "timer", until: 5, reason: "" } as const;

async function create(store: Store, id = TREE, at = 1000): Promise<void> {
  assert.equal(
    await store.append(id, { after: 0, events: [event({ type: "run.started", agent: "desk" }, id, at)] }),
    "stored",
  );
}

const ids = (rows: { id: string }[]) => rows.map(({ id }) => id);

const subject = { agent: "desk", tool: "pay", definition: "one" };
const streak = { ...subject, id: "proposal_1", commands: [] };
const approval = (id: string, rest: Partial<StandingApproval> = {}) => ({ ...subject, id, createdAt: 1, ...rest });
const granted = (...given: Parameters<typeof approval>): Mark => ({ type: "granted", approval: approval(...given) });

function session(createdAt: number, expiresAt: number): Session {
  return { kind: "browser", principal: "ann", roles: ["approve"], key: "key_a", createdAt, expiresAt };
}

async function mark(store: Store, ...marks: Mark[]): Promise<void> {
  const after = (await store.read(TREE)).length;
  assert.equal(await store.append(TREE, { after, events: [message("marked")], marks }), "stored");
}

const REQUIREMENTS: Record<string, (store: Store, other: Store) => Promise<void>> = {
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

  async "applies charges with their events, or neither"(store, other) {
    await create(store);
    const usd = { account: "today", unit: "usd", cap: 1 } as const;
    const steps = { account: "today", unit: "steps", amount: 1 } as const;
    assert.equal(await store.append(TREE, { after: 1, events: [charged({ ...usd, amount: 0.75 })] }), "stored");
    assert.equal(await other.append(TREE, { after: 2, events: [charged(steps, { ...usd, amount: 0.5 })] }), "over-cap");
    assert.equal(await other.append(TREE, { after: 2, events: [charged({ ...usd, amount: -0.25 })] }), "stored");
    assert.deepEqual([await store.total(usd), await store.total(steps), (await store.read(TREE)).length], [0.5, 0, 3]);
  },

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

  async "gives a new tree to a writer that begins it as its owner"(store, other) {
    const begin = { after: 0, epoch: 1, events: [event({ type: "run.started", agent: "desk" })] };
    assert.equal(await store.append(TREE, begin), "stored");
    assert.equal(await other.claim(TREE), undefined);
    assert.equal(await store.append(TREE, { after: 1, epoch: 1, release: true, events: [message("a")] }), "stored");
    assert.equal(await other.claim(TREE), 2);
  },

  async "reads a page of events"(store) {
    await create(store);
    await store.append(TREE, { after: 1, events: ["a", "b", "c"].map(message) });
    assert.deepEqual(
      (await store.read(TREE, 1, 2)).map(({ cursor }) => cursor),
      [2, 3],
    );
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

  async "finds a key by its hash, and replaces it by its id"(store, other) {
    const key = (id: string): ApiKey => ({ id, principal: "ann", roles: ["run"], createdAt: 1 });
    await store.putKey(key("key_b"), "one");
    await store.putKey(key("key_a"), "two");
    await store.putKey({ ...key("key_b"), revokedAt: 2 });
    assert.deepEqual(ids(await other.keys()), ["key_b", "key_a"]);
    assert.deepEqual(await other.keys("one"), [{ ...key("key_b"), revokedAt: 2 }]);
    assert.deepEqual(await other.keys("three"), []);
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

  async "keeps sessions, oldest first, until one is added after they expire"(store, other) {
    await store.putSession("c", session(1, 5));
    await store.putSession("b", session(2, 20));
    assert.deepEqual([await other.session("c"), await other.session("none")], [session(1, 5), undefined]);
    await store.putSession("a", session(6, 10));
    await store.putSession("b", session(2, 30));
    assert.deepEqual(await other.sessions(), [
      { ...session(2, 30), hash: "b" },
      { ...session(6, 10), hash: "a" },
    ]);
  },

  async "gives a session to one of those who take it"(store, other) {
    await store.putSession("a", session(1, 5));
    const taken = await Promise.all([store, other, store].map((each) => each.takeSession("a")));
    assert.deepEqual([taken.filter(Boolean), await other.session("a")], [[session(1, 5)], undefined]);
  },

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

/** What the runtime needs of a store. */
export function storeContract(open: OpenStores): ContractCase[] {
  return Object.entries({ ...REQUIREMENTS, ...DELIVERY_REQUIREMENTS }).map(([name, check]) => ({
    name,
    async run() {
      const stores = await open();
      await check(...stores).finally(() => Promise.all(stores.map((store) => store.close())));
    },
  }));
}
