import { describe, expect, test } from "vitest";
import { z } from "zod";
import { agent, composite } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";
import { calls, open, results, spy, tempStore, userTexts } from "../support/runs.ts";

const output = z.object({ verdict: z.enum(["refund", "refuse"]), amount: z.number().default(0) });

describe("an output schema", () => {
  test.each([
    ['{"verdict":"refuse"}'],
    ['```json\n{"verdict":"refuse"}\n```'],
    ['Here it is:\r\n```\r\n{"verdict":"refuse"}\r\n```\r\nAnything else?'],
    ['<think>\nOr {"verdict":"refund"}?\n</think>\n\n{"verdict":"refuse"}'],
  ])("reads %j, and the result lasts", async (text) => {
    const store = tempStore();
    const { start, model } = await open([text], { output, store });
    expect(await start()).toMatchObject({ status: "done", output: { verdict: "refuse", amount: 0 } });
    expect(model.requests[0].instructions).toContain('"enum":["refund","refuse"]');
    expect(model.requests[0].outputSchema).toMatchObject({ required: ["verdict"] });
    expect((await (await open([], { store })).runtime.get("last")).output).toEqual({ verdict: "refuse", amount: 0 });
  });

  test("sends a wrong answer back, with the reason", async () => {
    const { start, model } = await open(["Refund it.", '{"verdict":"maybe"}', '{"verdict":"refund"}'], { output });
    expect((await start()).output).toEqual({ verdict: "refund", amount: 0 });
    expect(userTexts(model).slice(1)).toEqual([
      expect.stringContaining("must be JSON"),
      expect.stringContaining("verdict"),
    ]);
  });

  test("stops a model that never fits it, with no output", async () => {
    const { start, model } = await open(() => "No.", { output, limits: { corrections: 2 } });
    const run = await start();
    expect([run.status, run.cause, run.output, model.requests.length]).toEqual([
      "stopped",
      "corrections",
      undefined,
      3,
    ]);
  });

  test("holds for each follow-up, and for a child", async () => {
    const judge = agent({ name: "judge", model: scriptedModel(["[1]"]), output: { type: "array" } });
    const ask = composite({
      description: "Asks the judge",
      inputSchema: { type: "object" },
      execute: async (_, context) => (await context.run(judge, "Well?")).output,
    });
    const script = [calls("ask"), '{"verdict":"refund"}', "Sure.", '{"verdict":"refuse"}'];
    const { runtime, start, model } = await open(script, { output, tools: { ask } });
    await start();
    expect(results(model)).toEqual(["[1]"]);
    expect((await runtime.send("last", "Again")).output.verdict).toBe("refuse");
  });
});

describe("a required tool", () => {
  const make = () => ({
    look: spy({ inputSchema: { type: "object", required: ["id"] } }),
    pay: spy(),
  });
  const options = (tools, more) => ({ tools, policy: { default: "allow" }, requiredTools: ["look"], ...more });

  test("is insisted on against an answer, another tool and bad arguments, and then no longer", async () => {
    const tools = make();
    const script = ["Done.", calls("pay"), calls("look"), calls(["look", { id: 1 }], "pay"), calls("pay"), "Paid."];
    const { start, model } = await open(script, options(tools));
    expect(await start()).toMatchObject({ status: "done", text: "Paid." });
    expect(results(model, 4)).toEqual(["ok", "Not run: this step is for `look` alone."]);
    expect([tools.look.inputs.length, tools.pay.inputs.length]).toEqual([1, 1]);
    expect(userTexts(model).filter((text) => text.includes("Call `look` now"))).toHaveLength(4);
  });

  test("counts its steps across a restart, and afresh from each message", async () => {
    const [store, tools, seen] = [tempStore(), make(), []];
    const requiredTools = ({ step }) => (seen.push(step), step === 2 ? "pay" : undefined);
    const script = [calls(["look", { id: 1 }]), calls("pay"), "Paid.", "Welcome."];
    const settings = options(tools, { store, requiredTools, policy: { allow: ["look"] } });
    const { waits } = await (await open(script, settings)).start();
    const { runtime } = await open(script, settings);
    await runtime.approve(waits[0].id);
    expect(await runtime.send("last", "Thanks")).toMatchObject({ text: "Welcome." });
    expect(seen).toEqual([1, 2, 3, 1]);
  });

  test.each([["No."], [calls("pay")]])("stops a model that will not call it (%#)", async (reply) => {
    const tools = make();
    const { start } = await open(() => reply, options(tools));
    expect([(await start()).cause, tools.pay.inputs]).toEqual(["corrections", []]);
  });

  test("that is deferred may be searched for first", async () => {
    const look = spy({ exposure: "deferred" });
    const script = [
      calls(["search_tools", { query: "look" }]),
      calls(["call_tool", { name: "look", input: {} }]),
      "Seen.",
    ];
    const { start, model } = await open(script, options({ look }));
    expect([(await start()).text, look.inputs]).toEqual(["Seen.", [{}]]);
    expect(results(model, 1)[0]).toContain("A tool for tests");
    expect(userTexts(model).filter((text) => text.includes("from `search_tools` first"))).toHaveLength(1);
  });

  test.each([
    ["gives null", () => null, "done"],
    ["gives a promise", async () => "look", "stopped"],
    ["throws", ({ context }) => context.tool, "stopped"],
  ])("from a function that %s is no internal error", async (_, requiredTools, status) => {
    const { start } = await open(["Done."], options(make(), { requiredTools }));
    expect((await start()).status).toBe(status);
  });

  test("that does not exist stops the run before any request", async () => {
    const { start, model } = await open([], options(make(), { requiredTools: ["lok"] }));
    expect([(await start()).reason, model.requests]).toEqual([expect.stringContaining("Closest: `look`"), []]);
  });
});

test("effort and attachments reach the model, and the request can be rebuilt", async () => {
  const { runtime, start, model } = await open(["Seen."], { effort: "low" });
  const pdf = { mediaType: "application/pdf", data: Buffer.from("%PDF-"), name: "a.pdf" };
  await start({ attachments: [{ mediaType: "image/png", data: "aGk=" }, pdf] });
  expect(model.requests[0]).toMatchObject({
    effort: "low",
    messages: [{ text: "go", images: [{ data: "aGk=" }], files: [{ name: "a.pdf", data: "JVBERi0=" }] }],
  });
  expect((await runtime.audit.request("last")).request).toEqual(model.requests[0]);
  await expect(start({ attachments: [{ mediaType: "text/csv", data: "aGk=" }] })).rejects.toThrow("in the message");
});

test.each([{ inputTokens: NaN }, { inputTokens: -1e9 }, { outputTokens: undefined }, { outputTokens: "9" }])(
  "a model that reports %o does not get past a budget",
  async (usage) => {
    const { start, model } = await open(({ step }) => ({ ...calls(["look", { step }]), usage }), {
      tools: { look: spy({ effect: "read" }) },
      limits: { usd: 0.01, steps: 30 },
      model: { maxOutputTokens: 300, usdPerMTok: { input: 1, output: 1 } },
    });
    expect(await start()).toMatchObject({ cause: "usd", usage: { inputTokens: 0, usd: null } });
    expect(model.requests.length).toBeLessThan(10);
  },
);

test("a run reports its cache's hit rate, and what that saved", async () => {
  const usage = { inputTokens: 2000, cacheReadTokens: 8000, outputTokens: 500 };
  const { start, model } = await open([{ text: "Hi.", usage }]);
  model.price = (used) => (used.inputTokens * 2 + used.cacheReadTokens * 0.5 + used.outputTokens * 8) / 1e6;
  expect(await start()).toMatchObject({ usage: { usd: 0.012 }, cache: { hitRate: 0.8, savedUsd: 0.012 } });
});

test.each([
  [{ verdict: z.string() }, "z.object"],
  [{ type: "object", properties: { a: { type: "strng" } } }, "Closest: `string`"],
])("an output schema that would accept anything, or nothing, is refused (%#)", (schema, advice) => {
  expect(() => agent({ name: "a", output: schema })).toThrow(advice);
});
