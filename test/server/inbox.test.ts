import { expect, test, vi } from "vitest";
import { agent, composite } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";
import { blocking, calls, open, spy, tempStore } from "../support/runs.ts";
import { desk, deskTools, refusal, REST } from "./api-support.ts";

const through = (execute) => composite({ description: "Goes through", inputSchema: { type: "object" }, execute });
const ids = ({ items }) => items.map(({ run }) => run.id);

test("an approval says who asked, through what, and what had been read and said", async () => {
  const clerk = agent({
    name: "clerk",
    model: scriptedModel([calls("mail"), { text: `I will refund it. ${"x".repeat(3000)}`, ...calls("script") }]),
    tools: {
      mail: spy({ effect: "read" }),
      script: through((_, context) => context.call("refund", { order: "7" })),
      refund: deskTools().refund,
    },
  });
  const delegate = through((_, context) => context.run("clerk", "See to it"));
  const { ann, dana, runtime } = await desk({ tools: { delegate }, others: [clerk] });
  const run = await ann.start({ prompt: "delegate", ...REST });
  const opened = (await runtime.audit.events(run.id)).find(({ type }) => type === "wait.opened");
  const { items } = await dana.inbox();
  expect(items).toEqual([
    {
      kind: "approval",
      id: run.waits[0].id,
      wait: run.waits[0],
      run: { id: run.id, title: "delegate", agent: "desk", principal: { id: "ann" } },
      origin: ["desk", "clerk"],
      parents: ["delegate", "script"].map((tool) => ({ id: expect.stringMatching(/^call_/), tool })),
      since: new Date(opened.at).toISOString(),
      labels: [{ kind: "untrusted", source: "mail" }],
      said: expect.stringMatching(/^I will refund it\. x{1981}…$/),
      tool: {
        description: "A tool for tests",
        inputSchema: { type: "object", properties: { order: { type: "string" } } },
      },
      covers: "refund",
    },
  ]);
  await dana.deny(items[0].id);
  expect((await dana.inbox()).items).toEqual([]);
});

test("a call that no model made has its tool from the catalog, and `covers` is what a standing approval gets", async () => {
  const { runtime, dana } = await desk({ tools: { shell: spy({ description: "Runs a command" }) } });
  await runtime.call("desk", "shell", { command: "rm $FILE" });
  await runtime.call("desk", "shell", { command: "git commit -m x" });
  const [narrow, vague] = (await dana.inbox()).items;
  expect(narrow).toMatchObject({
    run: { title: "shell" },
    tool: { description: "Runs a command" },
    covers: "shell(git commit *)",
  });
  expect([vague.kind, vague.covers]).toEqual(["approval", undefined]);
  await dana.approve(narrow.id, { for: "always", ...REST });
  expect((await dana.approvals()).items).toMatchObject([{ covers: narrow.covers }]);
});

test("an unknown write keeps what was said before it, and its repeat offers no standing approval", async () => {
  const lose = spy({ execute: () => Promise.reject(new Error(`No reply from ${process.cwd()}/bank.sock`)) });
  const script = [
    { text: "Paying.", ...calls("lose") },
    { text: "Again.", ...calls("lose") },
  ];
  const { ann, dana, as } = await desk({ script, tools: { lose } });
  const run = await ann.start({ prompt: "Pay", ...REST });
  const [repeat, unknown] = (await dana.inbox()).items;
  expect([repeat.kind, repeat.said, repeat.covers]).toEqual(["approval", "Again.", undefined]);
  expect(unknown).toMatchObject({
    kind: "unsettled",
    id: run.unsettled[0].id,
    call: run.unsettled[0],
    said: "Paying.",
  });
  expect(unknown.reason).toMatch(/…\/bank\.sock.*It may have taken effect\.$/);
  expect((await (await as("root", "admin")).inbox()).items[1].reason).toContain(process.cwd());
});

test("each caller sees only what it may, and is told the refusal that it would get", async () => {
  const { ann, dana, as } = await desk({ policy: { approvers: ["dana", "ann"] } });
  for (const prompt of ["survey", "lose", "refund"]) await ann.start({ prompt, ...REST });
  expect((await (await as("bob")).inbox()).items).toEqual([]);
  await expect((await as("bob")).inbox({ principal: "ann" })).rejects.toMatchObject(refusal(403, "forbidden"));
  expect((await dana.inbox()).items.map(({ kind, obstacle }) => [kind, obstacle])).toEqual([
    ["approval", undefined],
    ["unsettled", undefined],
    ["question", undefined],
  ]);
  for (const [caller, why, maySettle] of [
    [ann, /needs the role/, false],
    [await as("ann", "approve"), /its own calls/, false],
    [await as("eve", "approve"), /`eve` is not among/, true],
  ]) {
    const [approval, unsettled, question] = (await caller.inbox()).items;
    expect([approval.obstacle, !unsettled.obstacle, question.obstacle]).toEqual([
      expect.stringMatching(why),
      maySettle,
      undefined,
    ]);
    await expect(caller.approve(approval.id)).rejects.toMatchObject({ status: 403, message: approval.obstacle });
  }
});

test("pages are full whatever lies between their runs: timers, writes in flight and runs that are done", async () => {
  const pay = blocking();
  const tools = { pay, nap: through((_, context) => context.wait({ ms: 3_600_000 })) };
  const policy = { allow: ["lose", "pay"], expiresInMs: 3_600_000 };
  const { runtime, dana } = await desk({ tools, policy });
  const wanted = [];
  for (const tool of ["refund", "lose", "survey", "lose", "refund", "survey"]) {
    await runtime.call("desk", "whoami");
    for (let count = 0; count < 3; count++) {
      await runtime.call("desk", "nap");
      await runtime.call("desk", "pay", {}, { waitMs: 0 });
    }
    wanted.unshift((await runtime.call("desk", tool)).id);
  }
  await vi.waitFor(() => expect(pay.inputs).toHaveLength(18));
  const pages = [await dana.inbox({ limit: 2 })];
  while (pages.at(-1).next) pages.push(await dana.inbox({ limit: 2, before: pages.at(-1).next }));
  expect(pages.map(ids)).toEqual([wanted.slice(0, 2), wanted.slice(2, 4), wanted.slice(4)]);
});

test("a poll reads only the journals that have moved, even if another process moved them", async () => {
  const store = tempStore();
  const { runtime, dana } = await desk({ store });
  const other = await open([], { store, tools: deskTools() });
  const runs = [];
  for (let count = 0; count < 20; count++) runs.unshift(await other.runtime.call("desk", "refund"));
  const poll = () => Promise.all([dana.inbox(), dana.list()]);
  const first = await poll();
  const read = vi.spyOn(runtime.internals.host.store, "read");
  expect([await poll(), read.mock.calls]).toEqual([first, []]);

  const done = await other.runtime.approve(runs[0].waits[0].id);
  const [inbox, list] = await poll();
  expect([ids(inbox), list.items[0]]).toEqual([runs.slice(1).map(({ id }) => id), done]);
  expect(new Set(read.mock.calls.map(([tree]) => tree))).toEqual(new Set([done.id]));
});

test("runs are found by the words of their title, id, agent and principal", async () => {
  const { ann, dana, as } = await desk();
  const long = await ann.start({ prompt: `  Refund\n\tÉmile's   order ${"x".repeat(300)}`, ...REST });
  const sale = await (await as("bob")).start({ prompt: "Refund 50% now", ...REST });
  const later = await ann.send(long.id, { message: "Another thing", ...REST });
  expect(later.title).toMatch(/^Refund Émile's order x{178}…$/);
  expect(Date.parse(later.updatedAt)).toBeGreaterThan(Date.parse(long.updatedAt));
  const found = async (search, client = dana) => (await client.list({ search })).items.map(({ id }) => id);
  expect(await found("refund DESK")).toEqual([sale.id, long.id]);
  expect([await found("ORDER émile"), await found("% bob"), await found(sale.id.slice(6))]).toEqual([
    [long.id],
    [sale.id],
    [sale.id],
  ]);
  expect([await found("r_fund"), await found("another"), await found("bob", ann)]).toEqual([[], [], []]);
});
