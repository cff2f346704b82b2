import * as fc from "fast-check";
import { expect, test } from "vitest";
import { agent, composite, createRuntime, ModelError } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";
import { blocking, calls, manualClock, spy } from "../support/runs.ts";
import { desk, refusal, REST } from "./api-support.ts";

const DAY_MS = 86_400_000;
const ALWAYS = { from: "2000-01-01", to: "2100-01-01" };
const sum = (rows, field) => rows.reduce((total, row) => total + row[field], 0);
const priced = (id, script, input) =>
  scriptedModel(script, { id, usdPerMTok: { input, output: 2 * input }, maxOutputTokens: 500 });

const TOOLS = ["page", "sms", "judged", "delegate"];
const scene = fc.record({
  shape: fc.constantFrom("one", "fallback", "cascade", "vote"),
  runs: fc.array(
    fc.record({
      principal: fc.constantFrom(undefined, "ann", "bob"),
      turns: fc.array(fc.subarray(TOOLS, { minLength: 1 }), { maxLength: 6 }),
    }),
    { minLength: 1, maxLength: 3 },
  ),
  price: fc.integer({ min: 1, max: 50 }),
  cacheReadTokens: fc.nat(500),
});

test("the rows add up to the runs' usage, and each payee has the requests that it answered", async () => {
  const seen = new Set();
  const adds = async ({ shape, runs, price, cacheReadTokens }) => {
    let turns = [];
    let steps = 0;
    const script = ({ lastUserText }) => {
      if (lastUserText.startsWith("<transcript>")) return "So far, so good.";
      const wanted = turns[steps]?.map((tool) => [tool, { steps }]);
      return { text: "On it.", ...(wanted && calls(...wanted)), usage: { cacheReadTokens } };
    };
    const [a, b, c] = ["a/a", "b/b", "c/c"].map((id, index) => priced(id, script, price + index));
    const down = priced("down/down", () => Promise.reject(new ModelError("Down.", { transient: true })), 9);
    const sloppy = priced("cheap/cheap", () => calls("no_such_tool"), 1);
    const judge = priced("judge/judge", () => '{"reason":"Fine.","risk":0}', 3);
    const junior = priced("junior/junior", ["Done."], 7);
    const sms = spy({ effect: "read", usd: price / 1000 });
    const tools = {
      sms,
      page: spy({ effect: "read", execute: () => "x".repeat(4000) }),
      judged: spy(),
      delegate: composite({
        description: "Delegates",
        inputSchema: { type: "object" },
        execute: async (_, context) => (await context.run("child", "Go")).text,
      }),
    };
    const model = {
      one: a,
      fallback: { fallback: [down, b] },
      cascade: { cascade: [sloppy, b] },
      vote: { vote: [a, b, c] },
    }[shape];
    const boss = agent({
      name: "boss",
      model,
      tools,
      policy: { classifier: { model: judge } },
      compaction: { atTokens: 700 },
    });
    await using runtime = await createRuntime({
      agents: [boss, agent({ name: "child", model: junior })],
      store: ":memory:",
    });
    const usages = [];
    for (const each of runs) {
      [turns, steps] = [each.turns, 0];
      const onEvent = (event) => {
        if (event.type === "model.replied" && event.calls.length > 0) steps++;
        seen.add(event.type === "model.settled" && event.draft ? "draft" : event.type);
      };
      const run = await runtime.run(boss, "Go", { principal: each.principal && { id: each.principal }, onEvent });
      usages.push({ ...run.usage, principal: each.principal });
    }

    const rows = await runtime.internals.host.store.spend(ALWAYS);
    for (const principal of [undefined, "ann", "bob"]) {
      const own = (list) => list.filter((each) => each.principal === principal);
      for (const field of ["usd", "inputTokens", "cacheReadTokens", "outputTokens"])
        expect(sum(own(rows), field), field).toBeCloseTo(sum(own(usages), field), 8);
    }
    const requestsTo = (name, payee) =>
      sum(
        rows.filter((row) => row.agent === name && row.model === payee),
        "requests",
      );
    for (const { id, requests } of [a, b, c, sloppy, judge]) expect(requestsTo("boss", id), id).toBe(requests.length);
    expect([requestsTo("child", junior.id), requestsTo("boss", "tool:sms"), requestsTo("boss", down.id)]).toEqual([
      junior.requests.length,
      sms.inputs.length,
      0,
    ]);
    for (const row of rows) seen.add(row.model);
  };
  await fc.assert(fc.asyncProperty(scene, adds), { seed: 20_261_225, numRuns: 30 });
  expect([...seen]).toEqual(
    expect.arrayContaining([
      "history.compacted",
      "draft",
      "model.failed",
      "judge/judge",
      "junior/junior",
      "tool:sms",
      "c/c",
    ]),
  );
}, 60_000);

test("spend is by UTC day, outlives pruning, and an unknown price is not free", async () => {
  const clock = manualClock();
  const { ann, dana, as, runtime } = await desk({ runtime: { clock } });
  await ann.start({ prompt: "Hi", ...REST });
  await clock.advance(DAY_MS);
  await (await as("bob")).start({ prompt: "whoami", ...REST });
  expect((await runtime.audit.prune({ olderThanMs: 0 })).removed).toHaveLength(2);

  const first = {
    day: "2030-01-01",
    agent: "desk",
    model: "scripted/model",
    principal: "ann",
    usd: 0,
    requests: 1,
    unpriced: 1,
    inputTokens: 100,
    cacheReadTokens: 0,
    cacheWriteTokens: 0,
    outputTokens: 10,
  };
  const second = {
    ...first,
    day: "2030-01-02",
    principal: "bob",
    requests: 2,
    unpriced: 2,
    inputTokens: 200,
    outputTokens: 20,
  };
  expect([(await dana.spend()).items, (await ann.spend()).items]).toEqual([[first, second], [first]]);
  expect((await dana.spend({ from: "2030-01-01", to: "2030-01-01" })).items).toEqual([first]);
  expect((await dana.spend({ to: "2030-01-31" })).items).toEqual([second]);
  expect((await dana.spend({ from: "2029-01-02" })).items).toHaveLength(2);
  for (const [range, problem] of [
    [{ from: "2029-01-01" }, /367 days/],
    [{ from: "2030-01-03" }, /is after/],
    [{ to: "2030-02-30" }, /must be a day/],
  ])
    await expect(dana.spend(range)).rejects.toMatchObject(refusal(400, "usage", problem));
});

test("a budget has the run's limits, the default for steps, and the tighter daily one", async () => {
  const clock = manualClock();
  const slow = blocking({ effect: "read" });
  const { ann } = await desk({
    tools: { slow },
    model: { usdPerMTok: { input: 10, output: 0 }, maxOutputTokens: 100 },
    limits: { usd: 2, seconds: 600, perDay: { usd: 5, calls: 7 } },
    runtime: { clock, principals: { ann: { perDay: { usd: 3, calls: 9 } } } },
  });
  await ann.start({ prompt: "Hi", ...REST });
  const { id } = await ann.start({ prompt: "slow", limits: { usd: 1 } });
  await slow.started;
  await clock.advance(4000);
  expect((await ann.budget(id)).items).toEqual([
    { scope: "run", unit: "usd", limit: 1, spent: 0.001 },
    { scope: "run", unit: "steps", limit: 200, spent: 1 },
    { scope: "run", unit: "seconds", limit: 600, spent: 4 },
    { scope: "day", unit: "usd", limit: 3, spent: 0.002 },
    { scope: "day", unit: "calls", limit: 7, spent: 1 },
  ]);
});
