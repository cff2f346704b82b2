import { expect, test } from "vitest";
import { createRuntime } from "../../src/index.ts";
import { calls, open, results } from "../support/runs.ts";
import { load, loadJson, mistakeIn } from "./support.ts";

async function toolsOf({ runtimeOptions }, agent = "default") {
  await using runtime = await createRuntime({ ...runtimeOptions, store: ":memory:" });
  return Object.fromEntries((await runtime.tools(agent)).tools.map(({ name, effect }) => [name, effect]));
}

test("there are no built-ins unless they are listed, and the flag replaces the list", async () => {
  expect(await toolsOf(await loadJson({}))).toEqual({});
  expect(await toolsOf(await loadJson({ builtins: ["shell", "web"] }))).toEqual({ shell: "local", web_fetch: "read" });
  expect(await toolsOf(await load({ "fairlead.json": { builtins: ["shell"] } }, { builtins: ["web"] }))).toEqual({
    web_fetch: "read",
  });
});

test("the config is hidden from a run in a copy of the workspace, and from no other", async () => {
  const { runtimeOptions } = await loadJson({ builtins: ["files"] });
  await using runtime = await createRuntime({ ...runtimeOptions, store: ":memory:" });
  const read = (options) => runtime.call("default", "read_file", { path: "fairlead.json" }, options);
  expect((await read({})).text).toContain("builtins");
  expect((await read({ workspace: true })).reason).toContain("hidden from the agent");
});

test("the browser and the desktop are built-ins, whose settings are checked where they stand", async () => {
  const config = await loadJson({ builtins: ["browser", "desktop"], desktop: { command: ["xedit"] } });
  expect(await toolsOf(config)).toMatchObject({ browser_snapshot: "read", desktop_click: "write" });
  await expect(loadJson({ builtins: ["desktop"] })).rejects.toThrow(/`builtins`: .*needs an application/);
  const credentials = { password: { origin: "example.com/login", value: "hunter2-hunter2" } };
  await expect(loadJson({ builtins: ["browser"], browser: { credentials } })).rejects.toThrow(
    /fairlead.json:\d+.*password.origin/,
  );
});

test("code, skills and memory are built-ins, and their settings alone turn nothing on", async () => {
  const tools = await toolsOf(await loadJson({ builtins: ["code", "skills", "memory"], code: { timeoutMs: 500 } }));
  expect(Object.keys(tools)).toContain("run_code");
  expect(tools).toMatchObject({ use_skill: "read", search_memory: "read", save_memory: "local" });
  const { warnings } = await loadJson({ memory: { folder: "notes" } });
  expect(warnings).toEqual([expect.stringContaining("until `memory` is added to `builtins`")]);
});

test("the memory's folder is hidden from the file tools", async () => {
  const { agents } = await load({
    "fairlead.json": { builtins: ["files", "memory"], memory: { folder: "notes" } },
    "notes/default/ann/tea.md": "Green.",
  });
  const script = [calls(["read_file", { path: "notes/default/ann/tea.md" }]), "ok"];
  const { start, model } = await open(script, { tools: agents[0].tools });
  await start();
  expect(results(model)).toEqual([expect.stringContaining("hidden from the agent")]);
});

test("a single command needs no list, and a credential for the proxy is a secret", async () => {
  const credentials = { "example.com": { "X-Key": "a-long-credential" } };
  const { builtins, agents } = await loadJson({
    builtins: ["shell"],
    checks: "make test",
    sandbox: { setup: "make deps", allowedHosts: ["example.com"], credentials },
  });
  expect(builtins).toMatchObject({ checks: ["make test"], sandbox: { setup: { commands: ["make deps"] } } });
  expect(agents[0].tools.secrets).toContain("a-long-credential");
});

test("the checks follow the tools that write the workspace", async () => {
  const { agents } = await loadJson({
    builtins: ["files"],
    checks: "true",
    agents: { reader: { tools: ["read_file"] }, writer: { tools: ["edit_file"] } },
  });
  const names = await Promise.all(
    agents.slice(1).map(async ({ tools }) => Object.keys(await tools.list({ warn() {}, instruct() {} }))),
  );
  expect(names).toEqual([["read_file"], ["edit_file", "run_checks"]]);
});

test.each([
  [{ builtins: ["shel"] }, /:3:5: `builtins\[0\]`.*Closest: `shell`/],
  [{ sandbox: { allowedHosts: ["example.com", "https://example.org/x"] } }, /:5:7: `sandbox.allowedHosts\[1\]`/],
  [{ sandbox: { allowHosts: [] } }, /Closest: `allowedHosts`/],
  [{ sandbox: { backend: "oci" } }, /needs sandbox.image/],
  [{ code: { memoryMb: 1 } }, /`code.memoryMb`.*from 8/],
  [{ memory: { folder: "." } }, /`memory.folder`.*whole workspace/],
  [{ skills: { folder: [] } }, /Closest: `folders`/],
  [{ worktree: true }, /`worktree`.*Add one to `builtins`/],
  [{ mcpServers: { far: { url: "https://example.com/mcp", sandbox: true } } }, /`sandbox`/],
])("a mistake is named where it stands (%#)", async (config, message) => {
  expect(await mistakeIn({ "fairlead.json": config })).toMatch(message);
});
