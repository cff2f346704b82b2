import * as fc from "fast-check";
import { expect, test } from "vitest";
import { FairleadError } from "../../src/core/errors.ts";
import { overrideTools } from "../../src/tools/overrides/index.ts";
import { testResult } from "../../src/tools/overrides/result-conditions.ts";
import { checkTemplate, fillTemplate } from "../../src/tools/templates.ts";
import { manualClock, spy } from "../support/runs.ts";
import { lister } from "./support.ts";

const toolsNamed = (...names: string[]) => Object.fromEntries(names.map((name) => [name, spy()]));

test("later patterns win field by field, and the record is kept between listings", async () => {
  const { list } = lister(
    overrideTools(toolsNamed("a__get", "a__put", "a__drop", "b__get"), {
      "a__*": { effect: "read", timeoutMs: 5, usd: 1 },
      a__put: { effect: "write", usd: undefined },
      "*drop": { hidden: true },
    }),
  );
  const tools = await list();
  expect(Object.keys(tools)).toEqual(["a__get", "a__put", "b__get"]);
  expect(tools).toMatchObject({
    a__get: { effect: "read" },
    a__put: { effect: "write", timeoutMs: 5, usd: 1 },
    b__get: { effect: "write" },
  });
  expect(await list()).toBe(tools);
});

test("a pattern's limit is shared by its tools, lasts across listings, and holds beside a narrower one", async () => {
  const changing = { list: () => toolsNamed("a__x", "a__y") };
  const overrides = { "a__*": { concurrency: 1 }, a__y: { rateLimit: { calls: 1, perMs: 1000 } } };
  const { list } = lister(overrideTools(changing, overrides));
  const clock = manualClock();
  const permits = [];
  const request = async (name) => (await list())[name].throttle.request(clock, (permit) => permits.push(permit));

  await request("a__x");
  await request("a__y");
  expect(permits).toHaveLength(1);
  permits[0].release(true);
  permits[1].release(true);
  const leave = await request("a__y");
  await request("a__x");
  expect(permits).toHaveLength(2);
  leave();
  expect(permits).toHaveLength(3);
  await request("a__y");
  permits[2].release(true);
  await clock.advance(999);
  expect(permits).toHaveLength(3);
  await clock.advance(1);
  expect(permits).toHaveLength(4);
});

test("one tool's failures open the circuit for the others of its pattern", async () => {
  const overrides = { "*": { concurrency: 2, breaker: { failures: 1, cooldownMs: 500 } } };
  const { x, y } = await lister(overrideTools(toolsNamed("x", "y"), overrides)).list();
  const clock = manualClock();
  x.throttle.request(clock, (permit) => permit.release(false));
  expect(y.throttle.openForMs(clock.now())).toBe(500);
});

test("a look-up is a read unless its own override says otherwise, and does not look itself up", async () => {
  const overrides = {
    "*": { verify: { tool: "get", passWhen: { ok: true } } },
    put: { reconcile: { tool: "find", happenedWhen: { ok: true } }, undo: { tool: "drop" } },
    find: { effect: "write" as const },
  };
  const tools = await lister(overrideTools(toolsNamed("put", "get", "find", "drop"), overrides)).list();
  expect(tools.get.verify).toBeUndefined();
  expect(tools).toMatchObject({
    get: { effect: "read" },
    find: { effect: "write" },
    drop: { effect: "write" },
  });
});

test("names that match nothing are warned of, but not during an outage", async () => {
  const overrides = { refnud: { usd: 1 }, refund: { undo: { tool: "cancle" } } };
  const tools = toolsNamed("refund", "cancel");
  const healthy = lister(overrideTools(tools, overrides));
  await healthy.list();
  expect(healthy.warnings).toEqual([
    "The override of `refnud` matches no tool. Closest: `refund`.",
    "The undo of `refund` calls `cancle`, which is not among the tools. Closest: `cancel`.",
  ]);
  const down = lister(overrideTools([tools, { list: () => Promise.reject(new Error("down")) }], overrides));
  await down.list();
  expect(down).toMatchObject({ warnings: [], outages: ["down"] });
});

test("a tool that lacks the idempotency argument does not become idempotent", async () => {
  const { list, warnings } = lister(overrideTools(toolsNamed("pay"), { "*": { idempotencyArgument: "key" } }));
  expect((await list()).pay.idempotent).toBeUndefined();
  expect(warnings).toEqual([expect.stringContaining("`pay` has no argument `key`")]);
});

test("an empty result fails a read, and leaves a write in doubt", async () => {
  const overrides = { "*": { failWhen: "empty" as const }, get: { effect: "read" as const } };
  const { get, put } = await lister(overrideTools(toolsNamed("get", "put"), overrides)).list();
  for (const empty of ["", " \n", "[]", {}, [], null])
    expect(get.failure(empty, {})).toMatchObject({ uncertain: false });
  for (const full of [0, false, "none", [null]]) expect(get.failure(full, {})).toBeUndefined();
  expect(put.failure("", {})).toMatchObject({ uncertain: true });
});

test.each([
  [{ efect: "read" }, "Closest: `effect`"],
  [{ concurrency: 0 }, "1 or more"],
  [{ undo: { tool: "x", input: { id: "{{output.id" } } }, "in `undo.input`: `{{output.id` is not a reference"],
  [{ undo: { tool: "x", input: { id: "{{ouput.id}}" } } }, "Closest: `output`"],
  [{ reconcile: { tool: "x", input: { id: "{{output.id}}" }, happenedWhen: { a: 1 } } }, "cannot start with `output`"],
  [{ reconcile: { tool: "x" } }, "needs `happenedWhen`"],
  [{ reconcile: { tool: "x", notHappenedWhen: {} } }, "at least one condition"],
  [{ reconcile: { tool: "pay", happenedWhen: { a: 1 } } }, "its own look-up"],
  [{ verify: { tool: "x", passWhen: { a: { matches: "(" } } } }, "bad `matches`"],
  [{ failWhen: { a: { gt: "many" } } }, "must be a number"],
])("a malformed override is refused at once: %j", (override, message) => {
  expect(() => overrideTools({}, { pay: override as never })).toThrow(message);
});

test("a value filled into a condition is only ever a value", () => {
  const facts = { input: { filter: { exists: true }, id: "a.c" } };
  expect(testResult({ x: "{{input.filter}}" }, "some", { x: 1 }, facts)).toBe(false);
  expect(testResult({ $: { matches: "^order {{input.id}}$" } }, "some", "order abc", facts)).toBe(false);
  expect(testResult({ $: { matches: "^order {{input.id}}$" } }, "some", "order a.c", facts)).toBe(true);
});

test("a whole reference keeps its value, and text around one is kept as it is", async () => {
  const plain = fc.string().filter((text) => !text.includes("{"));
  const property = fc.property(fc.jsonValue(), fc.string(), plain, (value, word, around) => {
    const facts = { input: { list: [value], word } } as never;
    expect(fillTemplate({ a: ["{{ input.list[0] }}"] }, facts)).toEqual({ a: [value] });
    expect(fillTemplate(`${around}{{input.word}}{{{{${around}`, facts)).toBe(`${around}${word}{{${around}`);
  });
  await fc.assert(property, { seed: 3, numRuns: 200 });
});

test("any text is refused at load, or fails later only for a missing value", async () => {
  const piece = fc.constantFrom("{{", "}}", "{", "}", "input", ".", "x", "constructor", " ", "[0]");
  const outcomeOf = (text: string) => {
    try {
      checkTemplate(text, ["input"]);
    } catch (error) {
      return error instanceof FairleadError ? "refused" : "crashed";
    }
    try {
      return JSON.stringify(fillTemplate(text, { input: { x: 1 } })).includes("undefined") ? "sent empty" : "filled";
    } catch (error) {
      return String(error).includes("has no value") ? "missing" : "crashed";
    }
  };
  const property = fc.property(fc.array(piece), (pieces) => {
    expect(["refused", "filled", "missing"]).toContain(outcomeOf(pieces.join("")));
  });
  await fc.assert(property, { seed: 4, numRuns: 1000 });
});
