import { tool as aiTool, dynamicTool, jsonSchema } from "ai";
import { type } from "arktype";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import * as mini from "zod/mini";
import { z as z3 } from "zod/v3";
import { agent, createRuntime, tool, ToolResult } from "../../src/index.ts";
import { calls, open, results, spy, tempStore } from "../support/runs.ts";

const allow = { default: "allow" };
const raw = (text, name = "act") => ({ calls: [{ tool: name, arguments: text }] });

/** What the tool got, and what the model was told, for one call with this argument text. */
async function send(inputSchema, text) {
  const act = spy({ inputSchema });
  const { start, model } = await open([raw(text), "done"], { tools: { act }, policy: allow });
  await start();
  return { got: act.inputs, told: results(model)[0], replayed: model.requests[1].messages[1].calls[0].arguments };
}

describe.each([
  ["Zod", z.object({ order: z.string() })],
  ["Zod Mini", mini.object({ order: mini.string() })],
  ["Zod 3", z3.object({ order: z3.string() })],
  ["Valibot", v.object({ order: v.string() })],
  ["ArkType", type({ order: "string" })],
  ["JSON Schema", { type: "object", properties: { order: { type: "string" } }, required: ["order"] }],
])("a schema in %s", (_, inputSchema) => {
  test("is shown to the model and enforced", async () => {
    const act = spy({ inputSchema });
    const { start, model } = await open([calls(["act", { order: 7 }], ["act", { order: "7" }]), "done"], {
      tools: { act },
      policy: allow,
    });
    await start();
    expect(model.requests[0].tools[0].inputSchema).toMatchObject({
      properties: { order: { type: "string" } },
      required: ["order"],
    });
    expect(results(model)[0]).toMatch(/^Not run: invalid arguments for `act`: `order`: /);
    expect(act.inputs).toEqual([{ order: "7" }]);
  });
});

test("an invented name, bad arguments and a thrown error each come back as text", async () => {
  const strict = {
    type: "object",
    properties: { id: { type: "string" } },
    required: ["id"],
    additionalProperties: false,
  };
  const get_order = spy({
    effect: "read",
    inputSchema: strict,
    execute: () => Promise.reject(new Error("The shop is shut.")),
  });
  const turn = calls(
    "get_ordr",
    ["get_order", { di: "1" }],
    ["get_order", { id: 1 }],
    ["get_order", { id: "1" }],
    "constructor",
  );
  const { start, model } = await open([turn, "done"], { tools: { get_order } });
  expect((await start()).status).toBe("done");
  expect(results(model)).toEqual([
    "No tool named `get_ordr`. Closest: `get_order`.",
    'Not run: invalid arguments for `get_order`: does not have required property "id"; `di`: is not allowed.',
    'Not run: invalid arguments for `get_order`: `id`: type "number" is invalid. Expected "string".',
    "The shop is shut.",
    "No tool named `constructor`. Known: `get_order`.",
  ]);
});

test.each([
  ['{"id":12345678901234567890}', /number 12345678901234567890 cannot be carried exactly/],
  ['{"id":1e999}', /cannot be carried exactly/],
  ['{"id":1e-999}', /cannot be carried exactly/],
  ['{"id":0.1234567890123456789012}', /cannot be carried exactly/],
  ['{"to":"a","to":"b"}', /key `to` appears twice/],
  ['{"text":"\\ud83d"}', /surrogate/],
  ['{"__proto__":{"admin":true}}', /__proto__/],
  [`{"a":${"[".repeat(50_000)}${"]".repeat(50_000)}}`, /nested more than 100/],
  ['{"path":"a.txt","text":"hel', /cut short or malformed/],
  ["[1]", /must be a JSON object/],
])("arguments that cannot be carried exactly are refused (%#)", async (text, problem) => {
  expect(await send({ type: "object" }, text)).toEqual({
    got: [],
    told: expect.stringMatching(problem),
    replayed: "{}",
  });
});

test("F3: nothing runs from a reply that the token limit cut off, not even a whole call", async () => {
  const act = spy();
  const { start, model } = await open([{ ...calls("act", "act"), finish: "length" }, "done"], {
    tools: { act },
    policy: allow,
  });
  await start();
  expect(act.inputs).toEqual([]);
  expect(results(model)).toEqual([expect.stringMatching(/cut short/), expect.stringMatching(/cut short/)]);
});

describe.each([
  [
    "Zod",
    z.object({
      filter: z.object({ a: z.number() }).nullable(),
      note: z.string(),
      tags: z.array(z.string()).optional(),
    }),
  ],
  [
    "JSON Schema",
    {
      type: "object",
      properties: { filter: { $ref: "#/$defs/Filter" }, note: { type: "string" }, tags: { type: "array" } },
      $defs: { Filter: { type: "object" } },
    },
  ],
])("F12, in %s", (_, schema) => {
  const wanted = { filter: { a: 1 }, note: '{"a":1}', tags: ["[x]"] };

  test("JSON in a string is decoded only where the schema asks, and the approver sees what will run", async () => {
    const act = spy({ inputSchema: schema });
    const { start, runtime } = await open(
      [calls(["act", { filter: '{"a":1}', note: '{"a":1}', tags: '["[x]"]' }]), "done"],
      { tools: { act } },
    );
    expect((await start()).waits[0].input).toEqual(wanted);
    await runtime.approve("last");
    expect(act.inputs).toEqual([wanted]);
  });

  test("arguments encoded twice are decoded", async () => {
    expect(await send(schema, JSON.stringify(JSON.stringify(wanted)))).toMatchObject({
      got: [wanted],
      replayed: JSON.stringify(wanted),
    });
  });

  test("nothing else is coerced", async () => {
    expect((await send(schema, '{"filter":{"a":1},"note":7}')).got).toEqual([]);
    expect((await send(schema, '{"filter":"{\\"a\\":12345678901234567890}","note":""}')).got).toEqual([]);
  });
});

test("a schema's own transform reaches the tool, across a restart", async () => {
  const store = tempStore();
  const book = spy({ inputSchema: z.object({ on: z.string().transform((text) => new Date(text)) }) });
  const script = [calls(["book", { on: "2030-01-02" }]), "done"];
  expect((await (await open(script, { store, tools: { book } })).start()).waits[0].input).toEqual({
    on: "2030-01-02T00:00:00.000Z",
  });
  await (await open(script, { store, tools: { book } })).runtime.approve("last");
  expect(book.inputs).toEqual([{ on: new Date("2030-01-02") }]);
});

test("schemas as they are found in the wild still validate", async () => {
  const schema = {
    type: "object",
    properties: {
      constructor: { type: "string" },
      slug: { type: "string", pattern: "^[a-z\\_]+$", required: true, format: null },
    },
  };
  expect((await send(schema, '{"slug":"a_b"}')).got).toEqual([{ slug: "a_b" }]);
  expect((await send(schema, '{"slug":"A"}')).told).toMatch(/pattern/);
});

test("odd names become legal, distinct and stable, and a broken tool costs only itself", async () => {
  const names = ["docs.search", "docs/search", `${"x".repeat(69)}a`, `${"x".repeat(69)}b`, "搜索"];
  const circular = { type: "object" };
  circular.properties = { self: circular };
  const offered = [];
  for (const order of [names, names.toReversed()]) {
    const tools = Object.fromEntries(order.map((name) => [name, spy({ effect: "read", execute: () => name })]));
    const { start, model } = await open(
      ({ step }) => (step ? "done" : calls(...model.requests[0].tools.map(({ name }) => name))),
      {
        tools: { ...tools, broken: spy({ inputSchema: circular }) },
      },
    );
    expect((await start()).warnings).toEqual(["The tool `broken` is left out: it refers to itself."]);
    expect(results(model).toSorted()).toEqual(names.toSorted());
    offered.push(model.requests[0].tools.map(({ name }) => name));
  }
  expect(offered[0]).toEqual(offered[1]);
  for (const name of offered[0]) expect(name).toMatch(/^[a-zA-Z0-9_-]{1,64}$/);
});

test("a toolset can change between steps, and one that fails costs only its own tools", async () => {
  const current = {
    unlock: spy({
      effect: "read",
      execute: () => void (current.secret = spy({ effect: "read", execute: () => "found" })),
    }),
  };
  const failing = { list: () => Promise.reject(new Error("The archive is down.")) };
  const { start, model } = await open([calls("unlock"), calls("secret"), "done"], {
    tools: [{ list: () => current }, failing],
  });
  expect((await start()).warnings).toEqual(["The archive is down."]);
  expect(model.requests.map(({ tools }) => tools.map(({ name }) => name))).toEqual([
    ["unlock"],
    ["secret", "unlock"],
    ["secret", "unlock"],
  ]);
  expect(results(model)).toEqual(["found"]);
});

test("AI SDK tools are accepted unchanged", async () => {
  const seen = [];
  const tools = {
    weather: aiTool({
      description: "Weather",
      inputSchema: z.object({ city: z.string() }),
      execute: ({ city }, { toolCallId, abortSignal }) => (seen.push(toolCallId, abortSignal), { city, degrees: 21 }),
    }),
    stream: dynamicTool({
      inputSchema: jsonSchema({ type: "object", properties: { n: { type: "number" } }, required: ["n"] }),
      async *execute() {
        yield "partial";
        yield "final";
      },
      toModelOutput: ({ output }) => ({ type: "text", value: `shown: ${String(output)}` }),
    }),
    pay: aiTool({
      inputSchema: z.object({ amount: z.number() }),
      needsApproval: async ({ amount }) => amount > 100,
      execute: () => "paid",
    }),
  };
  const script = [
    calls(["weather", { city: "Oslo" }], ["stream", { n: 1 }], "stream", ["pay", { amount: 5 }]),
    calls(["pay", { amount: 500 }]),
  ];
  const { start, model } = await open(script, { tools, policy: { allow: ["*"] } });
  expect((await start()).waits).toMatchObject([
    { tool: "pay", input: { amount: 500 }, reason: "The tool asks for approval." },
  ]);
  expect(results(model)).toEqual([
    '{"city":"Oslo","degrees":21}',
    "shown: final",
    expect.stringMatching(/required property "n"/),
    "paid",
  ]);
  expect(seen).toEqual([expect.stringMatching(/^call_/), expect.any(AbortSignal)]);
});

test("an AI SDK tool's description is made from each run's own context", async () => {
  const orders = aiTool({
    description: ({ context }) => `Orders of ${String(context.user)}`,
    inputSchema: z.object({}),
    execute: () => "",
  });
  const { start, model } = await open(["done"], { tools: { orders } });
  for (const user of ["alice", "bob"]) await start({ context: { user } });
  expect(model.requests.map(({ tools }) => tools[0].description)).toEqual(["Orders of alice", "Orders of bob"]);
});

test("results of any shape reach the model as well-formed text", async () => {
  const circular = {};
  circular.self = circular;
  const values = [
    undefined,
    10n ** 20n,
    new Date(0),
    new Map([["a", new Set([1])]]),
    "half \ud83d",
    new ToolResult({ n: 1 }, "one"),
    circular,
  ];
  const look = spy({ effect: "read", execute: ({ n }) => values[n] });
  const { start, model } = await open([calls(...values.map((_, n) => ["look", { n }])), "done"], { tools: { look } });
  await start();
  expect(results(model)).toEqual([
    "null",
    "100000000000000000000",
    "1970-01-01T00:00:00.000Z",
    '{"a":[1]}',
    "half \ufffd",
    "one",
    "The call succeeded, but its result could not be kept: it refers to itself.",
  ]);
});

test("a large result is previewed within the turn's allowance, and can be paged and searched", async () => {
  const big = `x${"😀".repeat(100_000)}needle${"y".repeat(1_000_000)}`;
  const look = spy({ effect: "read", execute: ({ small }) => (small ? "small" : big) });
  const script = ({ step, results: [first] }) => {
    const id = /id "(call_\w+)"/.exec(first)?.[1];
    return [
      calls("look", ["look", { small: true }], "look"),
      calls(["read_result", { id, search: "needle" }], ["read_result", { id, offset: 200_001 }]),
      "done",
    ][step];
  };
  const { start, model } = await open(script, { tools: { look }, model: { contextWindow: 32_000 } });
  await start();
  expect(model.requests[0].tools.map(({ name }) => name)).toEqual(["look"]);
  expect(results(model, 1)[1]).toBe("small");
  expect(results(model, 1).join("").length).toBeLessThan(32_000);
  expect(results(model, 1).every((text) => text.isWellFormed())).toBe(true);
  expect(results(model)).toEqual([
    expect.stringMatching(/^\[offset 200001\] 😀+needley/u),
    expect.stringMatching(/^needley+\n\[Next offset: 216001 /),
  ]);
});

test.each([
  [
    () => tool({ description: "", inputSchema: {}, execute() {}, efect: "read" }),
    "tool() has no option `efect`. Closest: `effect`.",
  ],
  [() => tool({ description: "", inputSchema: {}, execute() {}, effect: "reads" }), "Closest: `read`."],
  [() => tool({ description: "d", parameters: {} }), "tool() has no option `parameters`. Use `inputSchema`."],
  [() => agent({ name: "a", maxSteps: 3 }), "agent() has no option `maxSteps`. Use `limits`."],
  [() => agent({ name: "a", limits: { usdd: 1 } }), "`limits` has no option `usdd`. Closest: `usd`."],
  [() => agent({ name: "a", limits: { usd: NaN } }), "finite number"],
  [() => agent({ name: "a", policy: { denny: ["x"] } }), "Closest: `deny`."],
  [() => agent({ name: "a", tools: [spy()] }), "record that names each tool"],
  [() => agent({ name: "a", tools: { refund: () => 1 } }), "`refund` is not a tool"],
  [() => createRuntime({ agent: [] }), "Closest: `agents`."],
  [() => createRuntime({ agents: [agent({ name: "a" }), agent({ name: "a" })] }), "Two different agents"],
])("a mistake in the options is refused with its fix (%#)", async (make, message) => {
  await expect(async () => make()).rejects.toThrow(message);
});
