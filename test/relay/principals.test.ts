import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { composite, createRuntime } from "../../src/index.ts";
import { blocking, calls, open, results, spy, tempStore } from "../support/runs.ts";

const as = (id) => ({ principal: { id } });
const allow = { default: "allow" };

describe("a principal", () => {
  test("sees only its own tools, inside a composite too", async () => {
    const script = composite({ description: "", inputSchema: {}, execute: (_, context) => context.call("pay") });
    const principals = { "*": { tools: ["look"] }, "ci-*": { tools: ["look", "script"] }, "ci-root": { tools: ["*"] } };
    const tools = { look: spy(), pay: spy(), script };
    const { runtime } = await open([], { tools, policy: allow, runtime: { principals } });
    const names = async (id) => (await runtime.tools("desk", as(id))).tools.map(({ name }) => name);
    expect(await Promise.all(["ann", "ci-1", "ci-root"].map(names))).toEqual([
      ["look"],
      ["look", "script"],
      ["look", "pay", "script"],
    ]);
    for (const tool of ["pay", "script"])
      expect((await runtime.call("desk", tool, {}, as("ci-1"))).reason).toMatch(/No tool named `pay`/);
    expect(tools.pay.inputs).toEqual([]);
  });

  test.each([
    ["allow", { ask: ["pay"] }, "waiting"],
    ["allow", { deny: ["pay"] }, "failed"],
    ["allow", { deny: ["other"] }, "done"],
    ["deny", { ask: ["pay"] }, "failed"],
    ["ask", { deny: ["other"] }, "waiting"],
  ])("under the default %s and its own rules %j, gets the stricter answer", async (fallback, policy, status) => {
    const principals = { "*": { policy }, ann: { policy: { ask: ["third"] } } };
    const { runtime } = await open([], {
      tools: { pay: spy() },
      policy: { default: fallback },
      runtime: { principals },
    });
    expect(await runtime.call("desk", "pay", {}, as("ann"))).toMatchObject({ status, principal: { id: "ann" } });
  });

  test("can be named by a rule", async () => {
    const { runtime } = await open([], { tools: { pay: spy() }, policy: { allow: [{ tool: "pay", for: ["ci-*"] }] } });
    const runs = await Promise.all([as("ci-1"), as("ann"), {}].map((who) => runtime.call("desk", "pay", {}, who)));
    expect(runs.map(({ status }) => status)).toEqual(["done", "waiting", "waiting"]);
  });

  test("cannot be given rules that loosen", async () => {
    const principals = { ann: { policy: { allow: ["pay"] } } };
    await expect(createRuntime({ store: ":memory:", principals })).rejects.toThrow(/principals\.ann\.policy.*allow/);
  });
});

test("an idempotency key starts one run for each principal, in any process, and refuses another request", async () => {
  const [store, pay] = [tempStore(), spy()];
  const runtimes = await Promise.all(
    [1, 2].map(() => open([calls("pay"), "done"], { store, tools: { pay }, policy: allow })),
  );
  const options = { idempotencyKey: "k", ...as("ann") };
  const [one, two] = await Promise.all(runtimes.map(({ start }) => start(options)));
  expect([one.id, one.status, two.status, pay.inputs.length]).toEqual([two.id, "done", "done", 1]);
  const [{ runtime, start }] = runtimes;
  await expect(runtime.run("desk", "other", options)).rejects.toMatchObject({ code: "conflict" });
  expect((await start({ ...options, ...as("bob") })).id).not.toBe(one.id);
});

test("a caller that stops waiting leaves the run at work", async () => {
  const pay = blocking();
  const { runtime, start } = await open([calls("pay"), "done"], { tools: { pay }, policy: allow });
  const { id, status } = await start({ waitMs: 0 });
  expect([status, (await runtime.get(id)).status]).toEqual(["running", "running"]);
  await pay.started;
  expect((await runtime.resume(id, { waitMs: 5 })).status).toBe("running");
  pay.finish("paid");
  expect((await runtime.stream(id).result).status).toBe("done");
});

describe("closing with time to spare", () => {
  async function closeIn(graceMs) {
    const [store, pay, mail] = [tempStore(), blocking(), spy()];
    const reopen = () => open([calls("pay", "mail"), "done"], { store, tools: { pay, mail }, policy: allow });
    const { runtime, start } = await reopen();
    await start({ waitMs: 0 });
    await pay.started;
    return { closed: runtime.close({ graceMs }), pay, mail, reopen };
  }

  test("lets the write in flight report, and leaves the rest for the next process", async () => {
    const { closed, pay, mail, reopen } = await closeIn(50_000);
    pay.finish("paid");
    await closed;
    expect(mail.inputs).toEqual([]);
    const { runtime, model } = await reopen();
    expect(await runtime.recover()).toMatchObject([{ status: "done", unsettled: [] }]);
    expect(results(model)).toEqual(["paid", "ok"]);
  });

  test("interrupts it when the time is up", async () => {
    const { closed, reopen } = await closeIn(5);
    await closed;
    expect(await (await reopen()).runtime.recover()).toMatchObject([{ status: "done", unsettled: [{ tool: "pay" }] }]);
  });
});

test("a key is stored hashed, and stops working in every process once it is revoked", async () => {
  const store = tempStore();
  const [{ runtime }, { runtime: other }] = [await open([], { store }), await open([], { store })];
  const { key, token } = await runtime.keys.create({ principal: "ann", roles: ["approve", "run"] });
  expect(await other.keys.verify(token)).toEqual(key);
  expect(await other.keys.verify(`${token}0`)).toBeUndefined();
  for (const file of [store, `${store}-wal`]) expect(readFileSync(file, "latin1")).not.toContain(token.slice(4));
  await expect(runtime.keys.revoke(token)).rejects.toThrow(/^No key has a token for its id/);
  await runtime.keys.revoke(key.id.slice(0, 9));
  expect(await other.keys.verify(token)).toBeUndefined();
  await expect(runtime.keys.create({ principal: "ann", roles: ["aprove"] })).rejects.toThrow(/approve/);
});
