import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { agent, composite } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";
import { mcpServer } from "../../src/tools/mcp/index.ts";
import { isFull } from "../support/mode.ts";
import { calls, open, results, tempFolder } from "../support/runs.ts";
import { client, isAlive, sloppy } from "./support.ts";

const policy = { default: "allow" };
const alive = (server) => server.entries("start").filter(({ pid }) => isAlive(pid));

test("F23: a crash is reported with a bounded tail of the noise", async () => {
  const { message } = await client(sloppy({ noisy: true }).options).call("say", { crash: true });
  expect(message).toMatch(/exited with code 2 before it replied\.\nIt last wrote:\n.*xxxthe end/s);
  expect(message.length).toBeLessThan(2000);
});

test("F24: a silent server and a dead one are named, and cost the healthy one nothing more", async () => {
  const silent = sloppy({ silent: true });
  const tools = [
    mcpServer("mute", { ...silent.options, connectTimeoutMs: 1000 }),
    mcpServer("dead", sloppy({ exit: 1 }).options),
    mcpServer("s", sloppy().options),
  ];
  const { model, start } = await open([calls("s__say"), "done"], { tools, policy });
  const events: object[] = [];
  expect(await start({ onEvent: (event) => events.push(event) })).toMatchObject({ status: "done" });
  expect(results(model)).toEqual(["say"]);
  expect(JSON.stringify(events)).toMatch(/`mute` is not available: it did not answer/);
  expect(JSON.stringify(events)).toMatch(/`dead` is not available/);
});

test.runIf(isFull)(
  "F24: with no connect timeout set, the others stop waiting for a server that is still being tried",
  async () => {
    const silent = sloppy({ silent: true });
    const server = client(silent.options);
    await expect(server.list()).rejects.toThrow("`s` has not answered yet");
    await expect(server.list()).rejects.toThrow("`s` has not answered yet");
    expect(alive(silent)).not.toEqual([]);
  },
);

test.runIf(isFull)("a server that is stuck for good is replaced after a timeout", async () => {
  const fixture = sloppy();
  const { call, list } = client({ ...fixture.options, connectTimeoutMs: 2500 });
  await list();
  expect(await call("say", { wedge: true }, AbortSignal.timeout(200))).toMatchObject({ uncertain: true });
  await expect.poll(() => alive(fixture), { timeout: 20_000 }).toEqual([]);
  expect((await call("say")).output).toBe("say");
});

test("F25: twenty runs with sub-agents share one wrapped server, and none of it is left", async () => {
  const fixture = sloppy({ stubborn: true });
  const wrapper = join(tempFolder(), "start.sh");
  writeFileSync(wrapper, '#!/bin/sh\n"$@"\necho stopped\n', { mode: 0o755 });
  const server = mcpServer("s", { command: wrapper, args: [fixture.options.command, ...fixture.options.args] });
  const model = scriptedModel(Array.from({ length: 20 }, () => [calls("s__say"), "said"]).flat());
  const clerk = agent({ name: "clerk", model, tools: server, policy });
  const delegate = composite({
    description: "Ask the clerk",
    inputSchema: { type: "object" },
    execute: async (_, context) => (await context.run(clerk, "go")).text,
  });
  const { runtime } = await open([], { tools: [server, { delegate }], others: [clerk], policy });
  for (let run = 0; run < 20; run++) await runtime.call("desk", "delegate");
  expect(fixture.entries("call")).toHaveLength(20);
  expect(fixture.entries("start")).toHaveLength(2);
  await runtime.close();
  await expect.poll(() => alive(fixture)).toEqual([]);
});
