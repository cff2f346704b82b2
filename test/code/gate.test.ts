import { expect, test } from "vitest";
import { Project, serve } from "../cli/project.ts";
import { blocking, eventsOf, spy, tempStore } from "../support/runs.ts";
import { openCode } from "./support.ts";

const ATTEMPT = "return tools.send({ to: 'dana' }).catch((e) => [e.status, e.kind, e.message].join('|'))";

test("a call that a rule denies is not run, and the script is told", async () => {
  const send = spy();
  const { shown } = await openCode({ tools: { send }, policy: { allow: ["run_code"], deny: ["send"] } });
  expect(await shown(ATTEMPT)).toMatch(/^denied\|permission\|.*policy denies/);
  expect(send.inputs).toEqual([]);
});

test.each([
  ["approve", /^ok$/, 1],
  ["deny", /^denied\|permission/, 0],
])("a write asks, even if run_code is allowed (%s)", async (decision, expected, count) => {
  const send = spy();
  const { script, runtime } = await openCode({ tools: { send }, policy: { allow: ["run_code"] } });
  const { waits } = await script(ATTEMPT);
  expect(waits).toMatchObject([{ kind: "approval", tool: "send", input: { to: "dana" } }]);
  expect(send.inputs).toEqual([]);
  expect((await runtime[decision](waits[0].id)).text).toMatch(expected);
  expect(send.inputs).toHaveLength(count);
});

test("a script's retry of a write whose outcome is unknown asks", async () => {
  const send = spy({ execute: () => JSON.parse("{") });
  const { script } = await openCode({ tools: { send }, policy: { allow: ["send"] } });
  const run = await script("await tools.send().catch((e) => e.status === 'unknown' && tools.send())");
  expect(run).toMatchObject({
    waits: [{ reason: expect.stringMatching(/could repeat/) }],
    unsettled: [{ tool: "send" }],
  });
  expect(send.inputs).toHaveLength(1);
});

test("a script's calls count toward the run's limits, which it cannot catch", async () => {
  const { script } = await openCode({ limits: { calls: 5 } });
  expect(await script("for (;;) await tools.echo({}).catch(() => {})")).toMatchObject({
    status: "stopped",
    cause: "calls",
  });
});

test("a replay has the same race winner, time and random numbers, and prints nothing twice", async () => {
  const slow = blocking({ effect: "read" });
  const tools = { slow, release: spy({ effect: "read", execute: () => slow.finish("slow") }), send: spy() };
  const options = { store: tempStore(), tools };
  const { waits } = await (
    await openCode(options)
  ).script(`
    console.log("begun");
    const began = Date.now();
    const racers = [tools.slow(), tools.echo({}).then(() => "echo")];
    const winner = await Promise.race(racers);
    await Promise.all([tools.release(), ...racers]);
    const now = Date.now();
    for (let i = 0; i < 1e6; i++);
    await tools.send({ winner, began, now, frozen: Date.now() === now, date: String(new Date()), dice: Math.random() });`);
  expect(waits[0].input).toMatchObject({ winner: "echo", frozen: true, date: expect.stringContaining("GMT+0000") });
  expect(Date.now() - waits[0].input.began).toBeLessThan(60_000);
  expect(await (await openCode(options)).runtime.approve("last")).toMatchObject({ status: "done", text: "begun" });
  expect(tools.send.inputs).toEqual([waits[0].input]);
  expect(slow.inputs).toHaveLength(1);
});

test("each script has random numbers of its own", async () => {
  const { shown } = await openCode();
  const draw = async () => JSON.parse(await shown("return Array.from({ length: 500 }, Math.random)"));
  const numbers = [...(await draw()), ...(await draw())];
  expect(new Set(numbers).size).toBeGreaterThan(995);
  expect(new Set(numbers.map((number) => Math.floor(number * 10)))).toEqual(new Set([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]));
});

test("a replay that is far too slow stops the run with nothing repeated, and a faster one finishes it", async () => {
  const options = { store: tempStore(), tools: { note: spy(), send: spy() }, policy: { allow: ["note"] } };
  await (await openCode(options)).script("await tools.note(); for (let i = 0; i < 5e6; i++); return tools.send()");
  const slow = await openCode({ ...options, code: { timeoutMs: 1 } });
  expect(await slow.runtime.approve("last")).toMatchObject({ status: "stopped", cause: "mismatch" });
  expect(await (await openCode(options)).runtime.resume("last")).toMatchObject({ status: "done", text: "ok" });
  expect([options.tools.note.inputs.length, options.tools.send.inputs.length]).toEqual([1, 1]);
});

test("a script can find a tool that only code may call, and call it", async () => {
  const weather = spy({
    description: "Get the weather forecast",
    effect: "read",
    exposure: "code",
    execute: () => "rain",
  });
  const { shown, runtime, model } = await openCode({ tools: { weather } });
  expect(
    await shown("const [{ name }] = await tools.search_tools({ query: 'forecast' }); return tools[name]({})"),
  ).toBe("rain");
  expect((await eventsOf(runtime, "call.finished")).map(({ tool }) => tool)).toEqual([
    "search_tools",
    "weather",
    "run_code",
  ]);
  const offered = model.requests[0].tools;
  expect(offered.map(({ name }) => name)).not.toContain("weather");
  expect(offered.find(({ name }) => name === "run_code").description).toContain("weather(input:");
});

test("a script killed with an approval pending goes on in another process, with nothing repeated", async () => {
  const code = `await tools.note();
    const order = String(Date.now() + Math.random());
    const [, refund] = await Promise.allSettled([tools.hang(), tools.refund({ order })]);
    return refund.value + " " + order;`;
  const project = new Project();
  const fake = await serve(({ results: [result] }) => result ?? { calls: [{ tool: "run_code", input: { code } }] });
  project.writeShop({ model: "fake/m", providers: { fake: fake.provider }, builtins: ["code"] });
  const { child, result } = project.start("run", "Refund it");
  child.stdin.end();
  await project.untilEffect("hang");
  child.kill("SIGKILL");
  await result;

  // Each of these processes must also exit by itself, though it keeps a thread warm.
  const { waits, unsettled } = await project.json(3, "resume", "last");
  expect({ waits, unsettled }).toMatchObject({ waits: [{ tool: "refund" }], unsettled: [{ tool: "hang" }] });
  const { order } = waits[0].input;
  expect((await project.json(0, "approve", waits[0].id)).text.split("\n")).toEqual([
    `refunded ${order}`,
    expect.stringContaining("may have taken effect"),
    "- hang {}",
  ]);
  expect(project.effects).toEqual(["note", "hang", `refund ${order}`]);
  expect(fake.requests).toHaveLength(2);
});
