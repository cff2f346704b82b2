import { describe, expect, onTestFinished, test } from "vitest";
import { agent, createRuntime, ModelError } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";
import { calls, eventsOf, manualClock, spy } from "../support/runs.ts";

const priced = (id, script, input = 1) =>
  scriptedModel(script, { id, usdPerMTok: { input, output: 0 }, maxOutputTokens: 500 });
const failing = (options) => () => Promise.reject(new ModelError("Overloaded", { unbilled: true, ...options }));

async function on(model, { clock, ...options } = {}) {
  const desk = agent({ name: "desk", model, policy: { default: "allow" }, retry: { initialDelayMs: 1 }, ...options });
  const runtime = await createRuntime({ agents: [desk], store: ":memory:", clock });
  onTestFinished(() => runtime.close());
  return { runtime, start: () => runtime.run("desk", "go") };
}

describe("a fallback", () => {
  test("takes over in an outage, and the first model is tried again after a while", async () => {
    const clock = manualClock();
    let isDown = true;
    const first = priced("a/first", () => (isDown ? failing({ transient: true })() : "From the first."));
    const second = priced("b/second", [calls("look"), "From the second."], 10);
    const { runtime, start } = await on({ fallback: [first, second] }, { tools: { look: spy() }, clock });
    expect(await start()).toMatchObject({ text: "From the second.", usage: { usd: 0.002 } });
    expect(first.requests).toHaveLength(1);
    expect([(await runtime.audit.request("last", 1)).model, (await runtime.audit.request("last", 2)).model]).toEqual([
      "a/first",
      "b/second",
    ]);
    isDown = false;
    await clock.advance(61_000);
    expect((await start()).text).toBe("From the first.");
  });

  test("does not hide a mistake in the request", async () => {
    const second = priced("b/second", ["Hi."]);
    const { start } = await on({ fallback: [priced("a/first", failing()), second] });
    expect([(await start()).status, second.requests]).toEqual(["failed", []]);
  });

  test("retries a bounded number of times when all are down", async () => {
    const models = ["a/first", "b/second"].map((id) => priced(id, failing({ transient: true })));
    const { start } = await on({ fallback: models }, { retry: { attempts: 3, initialDelayMs: 1 } });
    expect((await start()).reason).toContain("failed 3 times");
    expect(models.map(({ requests }) => requests.length)).toEqual([3, 3]);
  });

  test("with an unpriced member is refused under a limit in dollars", async () => {
    const { start } = await on({ fallback: [priced("a/a", []), scriptedModel([])] }, { limits: { usd: 1 } });
    await expect(start()).rejects.toThrow(/price of scripted\/model is unknown/);
  });
});

describe("a cascade", () => {
  const payTool = () => spy({ inputSchema: { type: "object", required: ["id"] } });

  test("runs nothing from a draft that fails, repeats no effect, and stays with the stronger model", async () => {
    const pay = payTool();
    const cheap = priced("a/cheap", [calls(["pay", { id: 1 }]), calls(["pay", { id: 2 }], "pay"), "", "", "Welcome."]);
    const strong = priced("b/strong", ["", calls(["pay", { id: 3 }]), calls(["pay", { id: 4 }]), "Paid."], 10);
    const { runtime, start } = await on({ cascade: [cheap, strong] }, { tools: { pay }, limits: { steps: 5 } });
    expect(await start()).toMatchObject({ text: "Paid.", usage: { inputTokens: 500, usd: 0.0032 } });
    expect(pay.inputs).toEqual([{ id: 1 }, { id: 3 }, { id: 4 }]);
    expect(strong.requests[0].messages).toEqual(cheap.requests[1].messages);
    expect(await eventsOf(runtime, "model.settled")).toMatchObject([
      { draft: { reason: expect.stringMatching(/Invalid/) } },
    ]);
    expect((await runtime.send("last", "Thanks")).text).toBe("Welcome.");
  });

  test("asks the user's check, and shows no draft as it is written", async () => {
    const check = ({ text }) => text.includes("because") || "It gives no reason.";
    const { runtime } = await on({ cascade: [priced("a/a", ["No."]), priced("b/b", ["No, because."])], check });
    const shown = [];
    await runtime.run("desk", "go", { onEvent: ({ type, text }) => type === "text.delta" && shown.push(text) });
    expect(shown.join("")).toBe("No, because.");
  });

  test("escalates when the run's own check fails, and keeps what was done", async () => {
    const [pay, strong] = [payTool(), priced("b/b", () => "Mended.")];
    const verify = spy({
      duty: "check",
      effect: "read",
      failure: () => (strong.requests.length > 0 ? undefined : "Wrong."),
    });
    const cheap = priced("a/a", [calls(["pay", { id: 1 }]), "Done."]);
    const { start } = await on({ cascade: [cheap, strong] }, { tools: { pay, verify } });
    expect([(await start()).text, pay.inputs.length]).toEqual(["Mended.", 1]);
  });

  test("does not fall back to the model that failed a check, when the stronger one must be retried", async () => {
    const strong = priced("b/b", () => (strong.requests.length === 1 ? failing({ transient: true })() : "Mended."));
    const verify = spy({ duty: "check", effect: "read", failure: () => (strong.requests[1] ? undefined : "Wrong.") });
    const cheap = priced("a/a", () => "Done.");
    const { start } = await on({ cascade: [cheap, strong] }, { tools: { verify } });
    expect([(await start()).text, cheap.requests.length]).toEqual(["Mended.", 1]);
  });

  test("says so when the cheap model refuses its requests", async () => {
    const { start } = await on({ cascade: [priced("a/a", failing()), priced("b/b", ["Hi."])] });
    expect(await start()).toMatchObject({ text: "Hi.", warnings: [expect.stringContaining("a/a refused")] });
  });

  test("reserves the whole history at the cold price, and stops if that does not fit", async () => {
    const look = spy({ execute: () => "x".repeat(20_000) });
    const cheap = priced("a/a", [calls("look"), calls("look"), ""]);
    const strong = priced("b/b", [], 100);
    const { start } = await on({ cascade: [cheap, strong] }, { tools: { look }, limits: { usd: 3 } });
    const run = await start();
    expect([run.cause, run.usage.usd, strong.requests]).toEqual(["usd", 0.0003, []]);
  });
});

describe("a vote", () => {
  const voters = (...scripts) => scripts.map((script, index) => priced(`m/${index}`, script));

  test("runs the majority's calls once, pays for all, and reports agreement", async () => {
    const pay = spy();
    const models = voters(
      [{ calls: [{ tool: "pay", arguments: '{"a":1,"b":2}' }] }, "Paid."],
      [{ calls: [{ tool: "pay", arguments: '{ "b": 2, "a": 1 }' }] }, " paid"],
      [calls(["pay", { a: 9 }]), "PAID!"],
    );
    const { start } = await on({ vote: models }, { tools: { pay }, limits: { steps: 2 } });
    expect(await start()).toMatchObject({
      status: "done",
      usage: { usd: 0.0006 },
      agreement: { last: { agreed: 3, asked: 3 }, lowest: { agreed: 2, asked: 3 } },
    });
    expect(pay.inputs).toEqual([{ a: 1, b: 2 }]);
  });

  test("with no majority takes the earliest, and warns; a model that fails agrees with none", async () => {
    const { start } = await on({ vote: voters(["Yes."], ["No."], failing()) });
    expect(await start()).toMatchObject({
      text: "Yes.",
      agreement: { last: { agreed: 1, asked: 3 } },
      warnings: [expect.stringContaining("m/2 refused"), expect.stringContaining("majority")],
    });
  });

  test("puts the same history to all, though a message arrives meanwhile", async () => {
    const sent = Promise.withResolvers();
    const models = voters(
      () => sent.promise,
      () => "Yes.",
    );
    const { runtime, start } = await on({ vote: models });
    const running = start();
    await expect.poll(() => models[0].requests.length).toBe(1);
    const sending = runtime.send("last", "Wait", { onEvent: () => sent.resolve("Yes.") });
    await Promise.all([running, sending]);
    expect(models[1].requests.map(({ messages }) => messages.length)).toEqual([1, 3]);
  });

  test("compares calls itself, and gives only answers to a ballot, which may throw", async () => {
    const pay = spy();
    const models = voters(
      [calls(["pay", { amount: 9 }]), "Unsure"],
      [calls(["pay", { amount: 9 }]), "Verdict: paid, I think"],
      [calls(["pay", { amount: 1 }]), "Verdict: paid"],
    );
    const ballot = ({ text }) => /Verdict: (\w+)/.exec(text)[1];
    const { start } = await on({ vote: models, ballot }, { tools: { pay } });
    expect(await start()).toMatchObject({ text: "Verdict: paid", warnings: [expect.stringContaining("threw")] });
    expect(pay.inputs).toEqual([{ amount: 9 }]);
  });

  test("that is interrupted decides nothing, and is held again", async () => {
    const [pay, controller] = [spy(), new AbortController()];
    const [wrong, right] = [9, 1].map((amount) => [calls(["pay", { amount }]), "Paid."]);
    const models = voters(wrong, right, ({ step }) =>
      controller.signal.aborted ? right[step] : new Promise(() => controller.abort()),
    );
    const { runtime } = await on({ vote: models }, { tools: { pay } });
    const { id, cause } = await runtime.run("desk", "go", { signal: controller.signal });
    expect([cause, (await runtime.resume(id)).text, pay.inputs]).toEqual(["interrupted", "Paid.", [{ amount: 1 }]]);
  });

  test("is held again if all fail and one may recover", async () => {
    const models = voters(() => (models[0].requests[1] ? "Yes." : failing({ transient: true })()), failing());
    expect((await (await on({ vote: models })).start()).text).toBe("Yes.");
  });

  test("keeps it known that the winner's provider read the web", async () => {
    const models = voters(["Yes."], ["No."]);
    const stream = models[0].stream.bind(models[0]);
    models[0].stream = async function* (request) {
      const providerCalls = [{ tool: "web_search", input: {}, usd: 0.01 }];
      for await (const chunk of stream(request))
        yield chunk.reply ? { ...chunk, reply: { ...chunk.reply, providerCalls } } : chunk;
    };
    const { runtime, start } = await on({ vote: models });
    expect((await start()).usage.usd).toBeCloseTo(0.0102, 6);
    expect(await eventsOf(runtime, "model.replied")).toMatchObject([{ providerCalls: [{ tool: "web_search" }] }]);
  });

  test("that is cancelled asks no further model", async () => {
    const models = voters(() => new Promise(() => {}), ["Yes."]);
    const { runtime, start } = await on({ vote: models });
    const running = start();
    await expect.poll(() => models[0].requests.length).toBe(1);
    await runtime.cancel("last");
    expect([(await running).cause, models[1].requests]).toEqual(["cancelled", []]);
  });
});

test.each([
  [{ fallback: ["a/a"] }],
  [{ vote: ["a/a", 3] }],
  [{ cascade: ["a/a", "b/b"], chek: 1 }],
  [{ cascade: ["a/a", "b/b"], check: "tests" }],
  [{}],
])("%j is refused", (model) => expect(() => agent({ name: "a", model })).toThrow(/model/));
