import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { createRuntime } from "../../src/index.ts";
import { blocking, calls, eventsOf, open, results, spy, tempStore, userTexts } from "../support/runs.ts";

const amount = z.object({ amount: z.number() });
const refundScript = [calls(["refund", { amount: 50 }]), "done"];

/** A run that waits on a refund, left behind by a process that has ended. */
async function waitingRefund(options = {}) {
  const store = tempStore();
  const refund = spy({ inputSchema: amount });
  const { start, runtime } = await open(refundScript, { store, tools: { refund }, ...options });
  const run = await start();
  await runtime.close();
  const restart = (changes = {}) => open(refundScript, { store, tools: { refund }, ...options, ...changes });
  return { store, refund, run, wait: run.waits[0].id, restart };
}

test("a write waits, and a new process finishes it", async () => {
  const { run, refund, wait, restart } = await waitingRefund();
  expect(run).toMatchObject({
    status: "waiting",
    waits: [{ kind: "approval", tool: "refund", input: { amount: 50 }, origin: ["desk"] }],
  });
  expect(refund.inputs).toEqual([]);
  const { runtime } = await restart();
  expect(await runtime.list({ hasOpenWait: true })).toEqual([run]);
  expect((await runtime.resume(run.id)).waits).toEqual(run.waits);
  expect(await runtime.approve(wait.slice(0, 10), { by: "dana" })).toMatchObject({ status: "done", waits: [] });
  expect(refund.inputs).toEqual([{ amount: 50 }]);
  expect(await eventsOf(runtime, "wait.answered")).toMatchObject([{ by: "dana" }]);
  expect(await runtime.list({ hasOpenWait: true })).toEqual([]);
});

test.each(["one process", "two processes"])(
  "F19: an approval submitted twice at once, from %s, deploys once",
  async (where) => {
    const store = tempStore();
    const tools = { append_line: spy(), deploy: spy() };
    const restart = async () =>
      (await open([calls("append_line", "deploy"), "done"], { store, tools, policy: { allow: ["append_line"] } }))
        .runtime;
    const { waits } = await (await restart()).run("desk", "go");
    const first = await restart();
    const second = where === "one process" ? first : await restart();
    const settled = await Promise.allSettled([first.approve(waits[0].id), second.approve(waits[0].id)]);
    expect(settled).toMatchObject([
      { value: { status: "done" } },
      { reason: { code: "conflict", message: expect.stringMatching(/already decided: it was approved/) } },
    ]);
    expect([tools.append_line.inputs.length, tools.deploy.inputs.length]).toEqual([1, 1]);
  },
);

test("an approval is for one call: the same call again asks again, whatever id the provider gave it", async () => {
  const refund = spy();
  const turn = { calls: [{ tool: "refund", id: "lookup:0" }] };
  const { start, runtime } = await open([turn, turn, "done"], { tools: { refund } });
  const first = await start();
  const second = await runtime.approve(first.waits[0].id);
  expect(second.status).toBe("waiting");
  expect(second.waits[0].id).not.toBe(first.waits[0].id);
  expect(refund.inputs).toHaveLength(1);
});

test("a denial reaches the model with its reason", async () => {
  const { refund, wait, restart } = await waitingRefund();
  const { runtime, model } = await restart();
  expect((await runtime.deny(wait, { reason: "Out of warranty" })).status).toBe("done");
  expect(results(model)).toEqual(["Not run: a person denied this call. Their reason: Out of warranty"]);
  expect(refund.inputs).toEqual([]);
  await expect(runtime.approve(wait)).rejects.toThrow(/already decided: it was denied/);
});

describe("edited arguments", () => {
  const policy = { deny: [{ tool: "refund", when: { amount: { gt: 1000 } } }] };

  test("run in place of the model's, and the model is told", async () => {
    const { refund, wait, restart } = await waitingRefund({ policy });
    const { runtime, model } = await restart();
    await runtime.approve(wait, { input: { amount: 20 } });
    expect(refund.inputs).toEqual([{ amount: 20 }]);
    expect(userTexts(model).at(-1)).toBe('[The approver changed the arguments of `refund` to {"amount":20}.]');
  });

  test("that change nothing are a plain approval", async () => {
    const { refund, wait, restart } = await waitingRefund({ policy });
    const { runtime, model } = await restart();
    const [{ input }] = (await runtime.locate("wait", wait)).waits;
    await runtime.approve(wait, { input });
    expect(refund.inputs).toEqual([input]);
    expect(JSON.stringify(model.requests)).not.toContain("changed the arguments");
  });

  test("are validated, and a bad edit leaves the wait open", async () => {
    const { wait, restart } = await waitingRefund({ policy });
    const { runtime } = await restart();
    await expect(runtime.approve(wait, { input: { amount: "20" } })).rejects.toThrow(
      /edited arguments are invalid: `amount`/,
    );
    expect((await runtime.get("last")).waits).toHaveLength(1);
  });

  test("are judged again", async () => {
    const { refund, wait, restart } = await waitingRefund({ policy });
    const { runtime, model } = await restart();
    await runtime.approve(wait, { input: { amount: 5000 } });
    expect(refund.inputs).toEqual([]);
    expect(results(model)[0]).toMatch(/policy denies.*amount > 1000/);
  });
});

test("a turn's asks are raised together; a waiting call holds back later writes, but not reads", async () => {
  const tools = { first: spy(), second: spy(), allowed: spy(), look: spy({ effect: "read" }) };
  const { start, runtime } = await open([calls("first", "second", "allowed", "look"), "done"], {
    tools,
    policy: { allow: ["allowed"] },
  });
  const ran = () => Object.keys(tools).filter((name) => tools[name].inputs.length > 0);
  const { waits } = await start();
  expect(waits.map(({ tool }) => tool)).toEqual(["first", "second"]);
  expect(ran()).toEqual(["look"]);
  await expect(runtime.approve("last")).rejects.toThrow(/more than one open wait/);
  expect((await runtime.approve(waits[1].id)).waits).toEqual([waits[0]]);
  expect(ran()).toEqual(["look"]);
  await runtime.approve(waits[0].id);
  expect((await eventsOf(runtime, "call.started")).map(({ tool }) => tool)).toEqual([
    "look",
    "first",
    "second",
    "allowed",
  ]);
});

test("an approval from another process reaches an owner that is still busy", async () => {
  const store = tempStore();
  const [slow, send] = [blocking({ effect: "read" }), blocking()];
  const running = (await open([calls("send", "slow"), "done"], { store, tools: { slow, send } })).start();
  await slow.started;
  await using other = await createRuntime({ store });
  expect(await other.get("last")).toMatchObject({ status: "running", waits: [{ tool: "send" }] });
  const approved = other.approve("last");
  await send.started;
  send.finish();
  slow.finish();
  expect(await approved).toEqual(await running);
});

test("a call is judged again just before it starts", async () => {
  let frozen = false;
  const tools = { freeze: spy({ execute: () => void (frozen = true) }), deploy: spy() };
  const policy = { default: "allow", deny: [{ tool: "deploy", when: () => frozen }] };
  await (await open([calls("freeze", "deploy"), "done"], { tools, policy })).start();
  expect(tools.deploy.inputs).toEqual([]);
});

test("a default that changes each time is the one that the approver saw", async () => {
  const store = tempStore();
  const send = spy({ inputSchema: z.object({ reference: z.string().default(randomUUID) }) });
  const { waits } = await (await open([calls("send"), "done"], { store, tools: { send } })).start();
  await (await open([calls("send"), "done"], { store, tools: { send } })).runtime.approve(waits[0].id);
  expect(send.inputs).toEqual([waits[0].input]);
});

test("so it is beside values that are not JSON", async () => {
  const send = spy({
    inputSchema: z.object({
      id: z.string().default(randomUUID),
      at: z.date().default(() => new Date(Math.random() * 1e12)),
      big: z.coerce.bigint(),
    }),
  });
  const { start, runtime } = await open([calls(["send", { big: "7" }]), "done"], { tools: { send } });
  const [{ input }] = (await start()).waits;
  await runtime.approve("last");
  expect(send.inputs).toEqual([{ id: input.id, at: new Date(input.at), big: 7n }]);
});

test("a predicate that changes its argument changes nothing for the tool", async () => {
  const send = spy();
  const policy = { allow: [{ tool: "send", when: (input) => (input.to = "someone else") }] };
  await (await open([calls(["send", { to: "dana" }]), "done"], { tools: { send }, policy })).start();
  expect(send.inputs).toEqual([{ to: "dana" }]);
});

describe("resuming under changed code or config", () => {
  test("a new deny beats an old approval", async () => {
    const { refund, wait, restart } = await waitingRefund();
    const { runtime, model } = await restart({ policy: { deny: ["refund"] } });
    await runtime.approve(wait);
    expect(refund.inputs).toEqual([]);
    expect(results(model)[0]).toMatch(/policy denies/);
  });

  test("a new allow rule withdraws the wait", async () => {
    const { refund, wait, restart } = await waitingRefund();
    const { runtime } = await restart({ policy: { allow: ["refund"] } });
    expect((await runtime.resume("last")).status).toBe("done");
    expect(refund.inputs).toHaveLength(1);
    await expect(runtime.approve(wait)).rejects.toThrow(/withdrawn/);
  });

  test.each([
    { description: "Refund, and close the account" },
    { inputSchema: amount.extend({ all: z.boolean().optional() }) },
  ])("a changed definition asks again (%#)", async (change) => {
    const { wait, restart } = await waitingRefund();
    const refund = spy({ inputSchema: amount, ...change });
    const { runtime } = await restart({ tools: { refund } });
    const again = await runtime.approve(wait);
    expect(again.waits[0].reason).toMatch(/changed after the last approval/);
    expect(refund.inputs).toEqual([]);
    expect((await runtime.approve(again.waits[0].id)).status).toBe("done");
  });

  test("a tool that is gone is reported to the model", async () => {
    const { wait, restart } = await waitingRefund();
    const { runtime, model } = await restart({ tools: {} });
    await runtime.approve(wait);
    expect(results(model)).toEqual(["No tool named `refund`."]);
  });

  test("a tool that is only unavailable keeps its approved call", async () => {
    const { refund, wait, restart } = await waitingRefund();
    const down = await restart({ tools: { list: () => Promise.reject(new Error("The shop is down.")) } });
    expect(await down.runtime.approve(wait)).toMatchObject({
      status: "stopped",
      cause: "unavailable",
      reason: expect.stringMatching(/shop is down/),
    });
    expect((await (await restart()).runtime.resume("last")).status).toBe("done");
    expect(refund.inputs).toHaveLength(1);
  });

  test("changed instructions and tools are appended, and the earlier history is untouched", async () => {
    const { refund, wait, restart } = await waitingRefund({ instructions: "Be kind." });
    const { runtime, model } = await restart({ instructions: "Be brief.", tools: { refund, look: spy() } });
    await runtime.approve(wait);
    const [{ instructions, messages }] = model.requests;
    expect(instructions).toBe("Be kind.");
    expect(messages.map(({ role }) => role)).toEqual(["user", "assistant", "results", "user", "tools"]);
    expect(messages[3].text).toMatch(/instructions have changed.*\nBe brief\.$/);
    expect((await runtime.audit.request("last")).request).toEqual(model.requests[0]);
  });

  test("a process that lacks the agent records the answer, says so, and leaves the run resumable", async () => {
    const { store, refund, wait, restart } = await waitingRefund();
    await using stranger = await createRuntime({ store });
    expect(await stranger.approve(wait)).toMatchObject({
      status: "stopped",
      waits: [],
      reason: expect.stringMatching(/no agent named `desk`.*recorded/),
    });
    expect(refund.inputs).toEqual([]);
    expect(await (await restart()).runtime.recover()).toMatchObject([{ status: "done" }]);
    expect(refund.inputs).toHaveLength(1);
  });
});

test("ids that match nothing are named, with where to look", async () => {
  const { runtime } = await open([]);
  await expect(runtime.approve("wait_zzz")).rejects.toMatchObject({
    code: "not_found",
    message: expect.stringMatching(/fairlead waits/),
  });
  await expect(runtime.get("last")).rejects.toThrow("There are no runs yet.");
  await expect(runtime.get("%")).rejects.toMatchObject({ code: "not_found" });
});
