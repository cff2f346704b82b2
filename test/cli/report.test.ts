import { readdirSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { expect, test } from "vitest";
import { createRuntime, type Run } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/index.ts";
import { type Failure, Project, referenceServer } from "./project.ts";
import { tools } from "./shop.ts";

/** A done run and then a waiting one, made by the library, beside a config that could run neither. */
async function withHistory(): Promise<{ project: Project; done: Run; waiting: Run }> {
  const project = new Project();
  project.write("fairlead.json", { model: "anthropic/none", mcpServers: { demo: referenceServer("everything") } });
  const agent = { name: "clerk", model: scriptedModel(["Hello."]), tools };
  await using runtime = await createRuntime({ agents: [agent], store: project.path(".fairlead/fairlead.db") });
  const done = await runtime.run(agent, "Say hello");
  return { project, done, waiting: await runtime.call(agent, "refund", { order: "1" }) };
}

test("where there is no store, looking finds nothing and creates nothing", async () => {
  const project = new Project();
  for (const command of ["runs", "waits", "tools", "export"]) expect(await project.json(0, command)).toEqual([]);
  expect((await project.json<Failure>(2, "show", "last")).error.code).toBe("not_found");
  expect((await project.json<Failure>(2, "approve", "wait_x")).error.code).toBe("not_found");
  expect(readdirSync(project.dir)).toEqual([]);
});

test("runs and show need no key and start no server", async () => {
  const { project, done, waiting } = await withHistory();
  expect(await project.json(0, "runs")).toEqual([waiting, done]);
  expect(await project.json(0, "runs", "--limit", "1")).toEqual([waiting]);
  expect(await project.json(0, "runs", "--search", "HELLO clerk")).toEqual([done]);
  expect((await project.run("runs", "--status", "done")).stdout).toMatch(/^RUN .*\nrun_\w+ +done .* Say hello\n$/);
  expect(await project.json(0, "show", waiting.id.slice(0, 10))).toEqual(waiting);
  expect((await project.run("show", done.id)).stdout).toMatch(/› Say hello\n[^]*Reply 1.*\n +Hello\./);
  expect(await project.json(0, "show", done.id, "--request", "1")).toMatchObject({ messages: [{ text: "Say hello" }] });
  expect(project.has("everything.pid")).toBe(false);
});

test("verify finds damage, and a head that is not in the chain", async () => {
  const { project, done } = await withHistory();
  const [{ head }] = await project.json<[{ head: string }]>(0, "audit", "verify");
  await project.json(0, "audit", "verify", done.id, "--head", head);
  await project.json(1, "audit", "verify", "last", "--head", head);

  const database = new DatabaseSync(project.path(".fairlead/fairlead.db"));
  database.exec("UPDATE events SET body = replace(body, 'Say hello', 'Say howdy')");
  database.close();
  const { code, stdout } = await project.run("audit", "verify");
  expect(code).toBe(1);
  expect(stdout).toMatch(new RegExp(`✗ ${done.id}.*\\n {2}At event 2[^]*2 runs checked, 1 damaged`));
});

test("export gives JSON Lines, and prune keeps what waits", async () => {
  const { project, done, waiting } = await withHistory();
  const lines = (await project.run("audit", "export", done.id)).stdout.trimEnd().split("\n");
  expect(JSON.parse(lines[0]!)).toMatchObject({ tree: done.id, type: "run.started", hash: expect.any(String) });
  expect(JSON.parse(lines.at(-1)!)).toMatchObject({ type: "run.rested", cursor: lines.length });

  const report = { removed: [done.id], kept: [{ id: waiting.id, reason: "it is waiting" }] };
  expect(await project.json(0, "prune", "--older-than", "30d")).toEqual({ removed: [], kept: [] });
  expect(await project.json(0, "audit", "prune", "--older-than", "0s", "--dry-run")).toEqual(report);
  expect(await project.json(0, "audit", "prune", "--older-than", "0s")).toEqual(report);
  expect(await project.json(0, "runs")).toEqual([waiting]);
});

test("tools gives each tool's effect and what the policy does, and calls one by hand", async () => {
  const project = new Project();
  project.writeShop({ policy: { deny: ["hang"] } });
  const { stdout } = await project.run("tools");
  for (const row of [/^echo +read +allow/m, /^refund +write +ask/m, /^hang +write +deny/m]) expect(stdout).toMatch(row);
  expect(project.has(".fairlead")).toBe(false);

  expect(await project.run("tools", "call", "echo", '{"text":"hi"}')).toMatchObject({ code: 0, stdout: "hi\n" });
  expect((await project.json(1, "tools", "call", "ecko")).reason).toContain("Closest: `echo`");
});

test("a store that cannot be read is a failure, not bad usage", async () => {
  const project = new Project();
  project.write(".fairlead/fairlead.db", "not a database ".repeat(100));
  expect((await project.json<Failure>(1, "runs")).error.code).toBe("store");
});

test.each([
  [["aprove", "x"], /Did you mean approve/],
  [["run", "Go", "--usd", "lots"], /--usd.*must be a number/],
  [["settle", "x"], /--happened or --not-happened/],
  [["settle", "x", "--happened", "--not-happened"], /cannot be used with/],
  [["resume"], /Name the run/],
  [["audit"], /A command is needed/],
  [["runs", "--config", "nope.json"], /no config file/],
])("%j is bad usage, told on both streams", async (args, message) => {
  const { code, json, stderr } = await new Project().run<Failure>("--json", ...args);
  expect({ code, json }).toEqual({
    code: 2,
    json: { error: { code: "usage", message: expect.stringMatching(message) } },
  });
  expect(stderr).toMatch(message);
});
