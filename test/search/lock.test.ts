import * as fc from "fast-check";
import { expect, test } from "vitest";
import { FairleadError } from "../../src/core/errors.ts";
import type { JsonObject } from "../../src/core/json.ts";
import { countDrift, driftBetween } from "../../src/tools/lock/drift.ts";
import { definitionsOf, type LockedTool, lockOf, parseLock } from "../../src/tools/lock/lock.ts";

const SEEDED = { seed: 5, numRuns: 200 };
const tool = (name: string, inputSchema: JsonObject = {}) => ({ name, description: "", effect: "write", inputSchema });
const textOf = (tools: LockedTool[]) => JSON.stringify(lockOf(definitionsOf(tools)));

test("the order of tools, keys and sets changes no byte, but that of a tuple does", () => {
  const one = [tool("a", { required: ["x", "y"], enum: [1, "1"], type: "object" }), tool("b")];
  const other = [tool("b"), tool("a", { type: "object", enum: ["1", 1], required: ["y", "x"] })];
  expect(textOf(one)).toBe(textOf(other));
  expect(textOf([tool("a", { prefixItems: [true, {}] })])).not.toBe(textOf([tool("a", { prefixItems: [{}, true] })]));
});

test("drift names each value that changed, whatever its key", () => {
  const before = [tool("gone"), tool("kept"), tool("x", { properties: { id: { default: null } } })];
  const after = [
    tool("__proto__"),
    tool("kept"),
    { ...tool("x", { properties: { id: {}, constructor: {} } }), effect: "read", examples: [{ id: 1 }] },
  ];
  expect(driftBetween(parseLock("lock", textOf(before)), definitionsOf(after))).toEqual({
    added: ["__proto__"],
    removed: ["gone"],
    changed: [
      {
        tool: "x",
        changes: [
          { path: "effect", before: "write", after: "read" },
          { path: "inputSchema.properties.id.default", before: null },
          { path: "inputSchema.properties.constructor", after: {} },
          { path: "examples", after: [{ id: 1 }] },
        ],
      },
    ],
  });
});

test("what is written reads back the same, and there is drift just when the bytes differ", async () => {
  const schema = fc.dictionary(fc.constantFrom("enum", "a", "__proto__", "1"), fc.jsonValue({ maxDepth: 2 }));
  const tools = fc.array(
    fc.tuple(fc.constantFrom("a", "b", "__proto__"), schema).map(([name, each]) => tool(name, each as JsonObject)),
    { maxLength: 2 },
  );
  const property = fc.property(tools, tools, (one, other) => {
    const locked = parseLock("lock", textOf(one));
    expect(countDrift(driftBetween(locked, definitionsOf(one)))).toBe(0);
    expect(countDrift(driftBetween(locked, definitionsOf(other))) === 0).toBe(textOf(one) === textOf(other));
  });
  await fc.assert(property, SEEDED);
});

test.each([
  ["", "is empty"],
  ['{\n<<<<<<< HEAD\n"version": 1', "merge conflict"],
  ['{"version": 1,\n}', "line 2"],
  ["[]", "is not a lock file"],
  ['{"version": 2}', "Upgrade Fairlead"],
  ['{"version": 1, "tools": {"a": null}}', "entry for `a`"],
  [`{"version": 1, "tools": {"a": {"b": ${"[".repeat(5000)}${"]".repeat(5000)}}}}`, "entry for `a`"],
])("damaged file %# is refused with its cause", (text, cause) => {
  expect(() => parseLock("lock", text)).toThrow(cause);
});

test("a file that is cut short is a usage error", async () => {
  const text = textOf([tool("a", { required: ["x"] })]);
  const property = fc.property(fc.nat(text.length - 1), (end) => {
    expect(() => parseLock("lock", text.slice(0, end))).toThrow(FairleadError);
  });
  await fc.assert(property, SEEDED);
});
