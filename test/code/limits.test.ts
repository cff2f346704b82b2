import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { codeTools } from "../../src/tools/code/index.ts";
import { blocking, eventsOf, spy } from "../support/runs.ts";
import { openCode } from "./support.ts";

test.each([
  ["a loop that catches everything", "for (;;) try { while (true); } catch {}"],
  ["a loop in a promise's executor", "await new Promise(() => { while (true); }).catch(() => {}); return 1"],
  ["a loop of promises", "while (true) await null"],
  ["a regular expression", "/^(a+)+$/.test('a'.repeat(60) + 'b')"],
  ["slow built-ins", "const a = Array(5e5).fill(1.5); while (true) a.join()"],
  ["a value that never finishes printing", "return { toJSON() { while (true); } }"],
  ["short bursts between calls", "for (;;) { for (let i = 0; i < 2e5; i++); await tools.echo({}) }"],
])("%s runs out of time, and the next script runs", async (_, code) => {
  const { shown } = await openCode({ code: { timeoutMs: 300 } });
  expect(await shown(code)).toMatch(/computed for longer than its limit of 300 ms/);
  expect(await (await openCode()).shown("return 1")).toBe("1");
});

test("time spent in calls does not count", async () => {
  const slow = spy({ effect: "read", execute: () => sleep(1500, "late") });
  expect(await (await openCode({ code: { timeoutMs: 1000 }, tools: { slow } })).shown("return tools.slow()")).toBe(
    "late",
  );
});

test("a script that runs out of time keeps its output, names its writes, and starts no more", async () => {
  const send = spy();
  const { shown } = await openCode({ code: { timeoutMs: 1000 }, tools: { send }, policy: { allow: ["send"] } });
  const text = await shown("await tools.send({ n: 1 }); console.log('one'); tools.send({ n: 2 }); while (true);");
  expect(text).toMatch(/^one\nThe script computed.*\n.*took effect:\n- send {"n":1}$/);
  expect(send.inputs).toEqual([{ n: 1 }]);
});

test("a runaway holds up no other script, and ending it ends no other", async () => {
  const [began, pause] = [Promise.withResolvers(), blocking({ effect: "read" })];
  const begin = spy({ effect: "read", execute: (_, { runId }) => began.resolve(runId) });
  const { script, shown, runtime } = await openCode({ code: { timeoutMs: 600_000 }, tools: { begin, pause } });
  const paused = shown("const kept = 7; await tools.pause(); return kept");
  const runaway = script("await tools.begin(); while (true);");
  const [id] = await Promise.all([began.promise, pause.started]);
  expect(await shown("return tools.echo({ a: 1 })")).toBe('{"a":1}');
  await runtime.cancel(id);
  expect(await runaway).toMatchObject({ status: "stopped", cause: "cancelled" });
  pause.finish();
  expect(await paused).toBe("7");
});

test.each([
  ["many objects", "const all = []; try { for (;;) all.push({ a: [1] }) } catch { return 'caught' }"],
  ["a promise's executor", "await new Promise(() => 'x'.repeat(1e8))"],
  ["one text", "return 'x'.repeat(1e8).length"],
  ["buffers", "return Array.from({ length: 300 }, () => new Uint8Array(2 ** 20)).length"],
  ["a result", "return (await tools.huge()).length"],
])("%s can pass the memory limit, which ends the script", async (_, code) => {
  const huge = spy({ effect: "read", execute: () => "x".repeat(9e6) });
  const { shown } = await openCode({ code: { memoryMb: 8 }, tools: { huge } });
  expect(await shown(code)).toMatch(/^The script passed its limit of 8 MB of memory/);
});

test.each(["const f = () => f();\nf()", "JSON.parse('['.repeat(1e6))"])(
  "deep recursion is a RangeError: %j",
  async (code) => {
    expect(await (await openCode()).shown(code)).toMatch(
      /^RangeError: Maximum call stack size exceeded\n {2}at line 1/,
    );
  },
);

test("output past the limit is cut, and the script goes on", async () => {
  const send = spy();
  const { script, outcome } = await openCode({ tools: { send }, policy: { allow: ["send"] } });
  await script("for (let i = 0; i < 3000; i++) console.log('x'.repeat(1000)); return tools.send()");
  const { output } = await outcome();
  expect(output.length).toBeLessThan(1_000_200);
  expect(output.slice(-200)).toMatch(/x\n+\[The rest is left out.*\]\nok$/);
});

test("calls are limited in number and in size, whatever the script catches", async () => {
  const { shown, runtime } = await openCode({ code: { maxCalls: 3, memoryMb: 8 } });
  expect(await shown("for (;;) try { await tools.echo({}) } catch {}")).toMatch(/limit of 3 calls/);
  expect(await eventsOf(runtime, "call.proposed")).toHaveLength(1 + 3);
  expect(await shown("for (let i = 0; i < 4; i++) tools.echo({}); return 'all sent'")).toMatch(/^The script passed/);
  const roomy = await openCode({ code: { memoryMb: 8 } });
  expect(await roomy.shown("const a = 'x'.repeat(5e5); for (;;) tools.echo({ a })")).toMatch(/8 MB of input/);
});

test("code that is too long is refused", async () => {
  expect(await (await openCode()).shown("1;".repeat(100_001))).toMatch(/^Not run: invalid arguments/);
});

test("bad options are refused", () => {
  expect(() => codeTools({ timeout: 1 })).toThrow(/no option `timeout`. Closest: `timeoutMs`/);
  expect(() => codeTools({ memoryMb: 0 })).toThrow(/`memoryMb`.* from 8 to 2,048/);
  expect(() => codeTools({ timeoutMs: NaN })).toThrow(/`timeoutMs`.* whole number/);
});

test("a script cannot multiply its limits by running others, though two may run side by side", async () => {
  const { shown } = await openCode();
  const [nested, plain] = await Promise.all([
    shown("return tools.run_code({ code: 'return 1' })"),
    shown("return tools.echo({ n: 1 })"),
  ]);
  expect([nested, plain]).toEqual([expect.stringContaining("cannot run another"), '{"n":1}']);
});
