import { describe, expect, test } from "vitest";
import { agent, composite, ModelError } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";
import { blocking, calls, eventsOf, manualClock, open, spy, tempStore } from "../support/runs.ts";

const policy = { default: "allow" };
/** Output only: 1,000 tokens cost a cent. */
const priced = { usdPerMTok: { input: 0, output: 10 }, maxOutputTokens: 1000 };
const forever =
  (usage) =>
  ({ step }) => ({ ...calls(["look", { step }]), usage });
const look = () => spy({ effect: "read" });

test("a dollar limit stops before the money is spent, says where things stand, and can be raised", async () => {
  const { start, runtime, model } = await open(forever({ outputTokens: 1000 }), {
    model: priced,
    tools: { look: look() },
    limits: { usd: 0.031 },
  });
  const stopped = await start();
  expect(stopped).toMatchObject({
    status: "stopped",
    cause: "usd",
    usage: { usd: 0.03 },
    reason: expect.stringMatching(/limit of \$0\.031 would be passed: \$0\.03 /),
  });
  expect(stopped.report).toMatchObject({
    finished: [{}, {}, {}],
    next: [expect.stringContaining(`fairlead resume ${stopped.id} --usd`)],
  });
  expect(model.requests).toHaveLength(3);
  expect((await runtime.resume(stopped.id, { limits: { usd: 0.05 } })).usage.usd).toBe(0.05);
});

test("the output limit is lowered to fit what is left", async () => {
  const { start, model } = await open(["short"], { model: priced, limits: { usd: 0.004 } });
  expect((await start()).status).toBe("done");
  expect(model.requests[0].maxOutputTokens).toBe(400);
});

test("a reply that the lowered limit cut off stops the run for its budget", async () => {
  const { start, runtime } = await open(
    [{ text: "Half", finish: "length", usage: { outputTokens: 400 } }, "the rest"],
    { model: priced, limits: { usd: 0.004 } },
  );
  expect(await start()).toMatchObject({ status: "stopped", cause: "usd", text: "Half" });
  expect((await runtime.resume("last", { limits: { usd: 1 } })).text).toBe("the rest");
});

test("a large result is paid for before it is sent", async () => {
  const big = spy({ effect: "read", execute: () => "é".repeat(20_000) });
  const { start, model } = await open([calls("big"), "done"], {
    model: { usdPerMTok: { input: 1, output: 1 } },
    tools: { big },
    limits: { usd: 0.03 },
  });
  expect((await start()).cause).toBe("usd");
  expect(model.requests).toHaveLength(1);
});

test("a token limit", async () => {
  const { start } = await open(forever({ inputTokens: 900, outputTokens: 100 }), {
    tools: { look: look() },
    limits: { tokens: 5000 },
  });
  expect(await start()).toMatchObject({ cause: "tokens", usage: { inputTokens: 3600, outputTokens: 400 } });
});

test("a limit on calls lets those in flight finish, and keeps the rest for a resume", async () => {
  const tools = { look: look() };
  const { start, runtime } = await open([calls("look", "look", "look"), "done"], { tools, limits: { calls: 2 } });
  expect(await start()).toMatchObject({ cause: "calls", report: { finished: [{}, {}], remaining: [{}] } });
  expect((await runtime.resume("last", { limits: { calls: 3 } })).status).toBe("done");
  expect(tools.look.inputs).toHaveLength(3);
});

test("a priced tool is reserved for before it starts, and one with no usable price does not run", async () => {
  const search = spy({ effect: "read", usd: ({ pages }) => pages * 0.4 });
  const turn = calls("search", ["search", { pages: 2 }], ["search", { pages: 1 }]);
  const { start } = await open([turn], { model: priced, tools: { search }, limits: { usd: 1 } });
  expect(await start()).toMatchObject({ cause: "usd", usage: { usd: 0.8001 } });
  expect(search.inputs).toEqual([{ pages: 2 }]);
});

test.each([{ limits: { usd: 1 } }, { limits: { perDay: { usd: 1 } } }])(
  "%j with an unknown price is refused up front",
  async (options) => {
    const { start, runtime, model } = await open(["done"], { model: { id: "local/qwen" }, ...options });
    await expect(start()).rejects.toMatchObject({
      code: "usage",
      message: expect.stringContaining('"local": { "models": { "qwen": { "usdPerMTok"'),
    });
    expect([await runtime.list(), model.requests]).toEqual([[], []]);
  },
);

test("replies from before the price was known count against a later dollar limit", async () => {
  const [store, script] = [tempStore(), forever({ outputTokens: 1000 })];
  await (await open(script, { store, tools: { look: look() }, limits: { steps: 2 } })).start();
  const { runtime, model } = await open(script, { store, model: priced, tools: { look: look() } });
  expect(await runtime.resume("last", { limits: { usd: 0.03 } })).toMatchObject({ cause: "usd", usage: { usd: null } });
  expect(model.requests).toHaveLength(1);
});

test("a request that may have been charged for keeps its reservation; a refused one does not", async () => {
  const failing = (unbilled) => () => Promise.reject(new ModelError("broke off", { transient: true, unbilled }));
  const cut = await open(failing(false), { model: priced, limits: { usd: 0.02 } });
  expect(await cut.start()).toMatchObject({ cause: "usd", unconfirmedUsd: 0.02, usage: { usd: 0 } });
  const refused = await open(failing(true), { model: priced, limits: { usd: 0.02 } });
  expect(await refused.start()).not.toHaveProperty("unconfirmedUsd");
  expect([cut.model.requests.length, refused.model.requests.length]).toEqual([2, 4]);
});

test("parallel children share one budget, taking turns where their reservations do not fit together", async () => {
  const worker = agent({
    name: "worker",
    model: scriptedModel([{ text: "done", usage: { outputTokens: 100 } }], priced),
  });
  const fanOut = composite({
    description: "",
    inputSchema: {},
    execute: (_, ctx) => Promise.all([1, 2, 3, 4, 5].map((n) => ctx.run(worker, `Part ${n}`))),
  });
  const { start, runtime } = await open([calls("fanOut"), "done"], {
    model: priced,
    tools: { fanOut },
    limits: { usd: 0.025 },
  });
  expect(await start()).toMatchObject({ status: "done", usage: { usd: 0.0052 } });
  let [inFlight, peak] = [0, 0];
  for (const { type } of await runtime.audit.events("last"))
    peak = Math.max(peak, (inFlight += { "model.requested": 1, "model.replied": -1 }[type] ?? 0));
  expect(peak).toBe(2);
});

describe("daily budgets", () => {
  const cent = [{ text: "done", usage: { outputTokens: 1000 } }];

  test("hold for an agent across processes that race, and start afresh the next day", async () => {
    const [store, clock] = [tempStore(), manualClock()];
    const options = { store, model: priced, limits: { perDay: { usd: 0.05 } }, runtime: { clock } };
    const [a, b] = [await open(cent, options), await open(cent, options)];
    const racing = Promise.all([a, b].flatMap(({ start }) => Array.from({ length: 6 }, () => start())));
    await clock.advance(1000);
    const runs = await racing;
    const stopped = runs.filter(({ status }) => status === "stopped");
    expect(a.model.requests.length + b.model.requests.length).toBe(5);
    expect(stopped).toHaveLength(7);
    expect(stopped[0]).toMatchObject({
      cause: "per-day",
      reason: expect.stringContaining("daily budget of $0.05 for agent desk"),
    });
    await clock.advance(12 * 3_600_000);
    expect((await a.runtime.resume(stopped[0].id)).status).toBe("done");
  });

  test("make a run wait for the reservations of others, not stop", async () => {
    const { start, model } = await open([{ text: "done", usage: { outputTokens: 1 } }], {
      model: priced,
      limits: { perDay: { usd: 0.025 } },
    });
    const runs = await Promise.all(Array.from({ length: 6 }, () => start()));
    expect(runs.filter(({ status }) => status !== "done")).toEqual([]);
    expect(model.requests.filter(({ maxOutputTokens }) => maxOutputTokens < 1000)).toEqual([]);
  });

  test("give back what was reserved and not spent", async () => {
    const { start } = await open([{ text: "done", usage: { outputTokens: 1 } }], {
      model: priced,
      limits: { perDay: { usd: 0.011 } },
    });
    for (let run = 0; run < 10; run++) expect((await start()).status).toBe("done");
  });

  test("hold for each principal, across agents and runs with no model", async () => {
    const principals = { "*": { perDay: { calls: 1 } }, dana: { perDay: { calls: 2 } } };
    const { runtime } = await open([], {
      tools: { look: look() },
      others: [agent({ name: "other", tools: { look: look() } })],
      runtime: { principals },
    });
    const statuses = [];
    for (const [name, id] of [
      ["desk", "dana"],
      ["other", "dana"],
      ["desk", "dana"],
      ["desk", "eli"],
      ["other", "eli"],
      ["desk", "fay"],
    ]) {
      statuses.push((await runtime.call(name, "look", {}, { principal: { id } })).status);
    }
    expect(statuses).toEqual(["done", "done", "stopped", "done", "stopped", "done"]);
  });

  test("of time are shared by runs, and charged only for what was used", async () => {
    const clock = manualClock();
    const [first, second] = [blocking(), blocking()];
    const { runtime } = await open([], {
      tools: { first, second },
      policy,
      limits: { perDay: { seconds: 25 } },
      runtime: { clock },
    });
    const short = runtime.call("desk", "first");
    await clock.advance(3000);
    first.finish();
    await short;
    const long = runtime.call("desk", "second");
    await clock.advance(21_999);
    expect((await second.started).signal.aborted).toBe(false);
    await clock.advance(1);
    expect((await long).cause).toBe("per-day");
    expect((await runtime.call("desk", "first")).cause).toBe("per-day");
    expect(await eventsOf(runtime, "call.started")).toEqual([]);
  });
});
