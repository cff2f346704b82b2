import { expect, test } from "vitest";
import { delimit } from "../../src/core/labels.ts";
import type { Run } from "../../src/index.ts";
import type { FakeScript } from "../../src/testing/fakes/types.ts";
import { expectGone, type Project, referenceServer, shop } from "./project.ts";

const HANG: FakeScript = [{ calls: [{ tool: "echo", input: { text: "kept" } }, { tool: "hang" }] }, "Going on."];

async function interrupt(project: Project, signal: NodeJS.Signals, ...args: string[]) {
  const { child, result } = project.start("run", "Go", ...args);
  child.stdin.end();
  await project.untilEffect("hang");
  child.kill(signal);
  return result;
}

test.each(["SIGINT", "SIGKILL"] as const)("F1: after %s, a follow-up gives each call one result", async (signal) => {
  const { project, fake } = await shop(HANG);
  const first = await interrupt(project, signal);
  expect(first.code).toBe(signal === "SIGINT" ? 4 : null);
  expect(/fairlead resume run_/.test(first.stderr)).toBe(signal === "SIGINT");

  const second = await project.run("run", "--continue", "go on");
  expect(second, second.stderr).toMatchObject({ code: 0, stdout: "Going on.\n" });
  expect(second.stderr).toMatch(/fairlead settle call_\w+ --happened/);
  expect(fake.requests.at(-1)!.body.messages).toMatchObject([
    { role: "user", content: "Go" },
    { role: "assistant" },
    { role: "tool", content: delimit("kept") },
    { role: "tool", content: expect.stringMatching(/interrupted.*may have taken effect/s) },
    { role: "user", content: "go on" },
  ]);
  expect(project.effects).toEqual(["hang"]);
});

test.each(["SIGTERM", "SIGHUP"] as const)(
  "%s stops the run and its servers, though the tool goes on",
  async (signal) => {
    const { project } = await shop(HANG, { mcpServers: { demo: referenceServer("everything") } });
    const { code, json } = await interrupt(project, signal, "--json");
    expect(code).toBe(4);
    expect(json).toMatchObject({ status: "stopped", cause: "interrupted", unsettled: [{ tool: "hang" }] });
    await expectGone(project.read("everything.pid"));
  },
);

test("resume --all picks up a killed run, and settle closes its unknown write", async () => {
  const { project } = await shop(HANG);
  await interrupt(project, "SIGKILL");
  const [run] = await project.json<Run[]>(0, "resume", "--all");
  expect(run).toMatchObject({ status: "done", text: "Going on.", unsettled: [{ tool: "hang" }] });
  const call = run!.unsettled[0]!.id;

  expect((await project.run("waits")).stdout).toContain(`fairlead settle ${call} --not-happened`);
  expect(await project.json(0, "settle", call.slice(0, 10), "--happened", "--output", "1")).toMatchObject({
    unsettled: [],
  });
  expect((await project.run("show", "last")).stdout).toMatch(/hang settled by \S+: it happened/);
});

test("cancel stops a run that another process is working on", async () => {
  const { project } = await shop(HANG);
  const { child, result } = project.start("run", "Go", "--json");
  child.stdin.end();
  await project.untilEffect("hang");
  const reason = "The run was cancelled: wrong order";
  expect(await project.json(4, "cancel", "last", "--reason", "wrong order")).toMatchObject({ reason });
  expect(await result).toMatchObject({ code: 4, json: { cause: "cancelled" } });
});

test("a second signal ends a process whose toolset will not close", async () => {
  const { project } = await shop(HANG);
  const stuck = `{ list: () => ({}), close: () => (fs.appendFileSync("effects.log", "closing\\n"), new Promise(() => {})) }`;
  const config = project.read("fairlead.config.mts").replace("{ tools,", `{ tools, toolsets: [${stuck}],`);
  project.write("fairlead.config.mts", `import fs from "node:fs";\n${config}`);
  const { child, result } = project.start("run", "Go", "--json");
  child.stdin.end();
  await project.untilEffect("hang");
  child.kill("SIGINT");
  await project.untilEffect("closing");
  const repeat = setInterval(() => child.kill("SIGINT"), 100);
  const ended = await result.finally(() => clearInterval(repeat));
  expect(ended).toMatchObject({ code: 130, json: { status: "stopped" } });
});
