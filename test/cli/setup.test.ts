import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { loadConfig } from "../../src/config/load.ts";
import { expectGone, Project, referenceServer, serve } from "./project.ts";

interface Diagnosis {
  ok: boolean;
  checks: { name: string; status: string; message: string }[];
}

test("init picks the provider whose key is set, and writes a config that loads", async () => {
  const project = new Project();
  project.write(".env", "OPENROUTER_API_KEY=sk-or-12345678\n");
  project.write(".gitignore", "dist\r\n/.env");
  await project.json(0, "init", "--starter", "files", "--trust");

  expect(await loadConfig({ cwd: project.dir, env: {} })).toMatchObject({
    agents: [{ model: expect.stringMatching(/^openrouter\//) }],
    servers: { files: { options: { trusted: true, args: expect.arrayContaining([project.path("workspace")]) } } },
    warnings: [],
  });
  expect(project.has("workspace")).toBe(true);
  expect(project.read(".gitignore")).toBe("dist\r\n/.env\r\n.fairlead/\r\n");
  expect(existsSync(new URL(/"\$schema": "(.*)"/.exec(project.read("fairlead.json"))![1]!))).toBe(true);
});

test("init --yes trusts nothing, and says which key is missing", async () => {
  const project = new Project();
  const { code, stdout } = await project.run("init", "--yes", "--starter", "demo", "--model", "openai/x");
  expect(code).toBe(0);
  expect(stdout).toContain("OPENAI_API_KEY is not set");
  expect(project.read("fairlead.json")).not.toContain("trusted");
});

test("init changes an existing config only by the trust that it was asked for", async () => {
  const project = new Project();
  const config = (trust: string) =>
    `\uFEFF{ // mine\r\n\t"servers":{\r\n\t\t"a": {${trust}\r\n\t\t\t"command":  "a", // é\r\n\t\t},\r\n"b":{"command":"b","trusted":false}}}`;
  project.write("fairlead.json", config(""));
  expect(await project.json(0, "init", "--yes", "--model", "openai/x")).toMatchObject({ created: false, trusted: [] });
  expect(project.read("fairlead.json")).toBe(config(""));

  expect(await project.json(0, "init", "--trust")).toMatchObject({ trusted: ["a"], ignored: [] });
  expect(project.read("fairlead.json")).toBe(config('\r\n\t\t\t"trusted": true,'));
});

test("a config that does not parse is reported with its place, and never overwritten", async () => {
  const project = new Project();
  project.write("fairlead.json", '{\n  "model": "a/b"\n');
  expect(await project.run("init", "--yes")).toMatchObject({ code: 2, stderr: expect.stringMatching(/json:\d+:\d+/) });
  expect((await project.json<Diagnosis>(2, "doctor")).checks[1]).toMatchObject({ name: "config", status: "failed" });
  expect(project.read("fairlead.json")).toBe('{\n  "model": "a/b"\n');
});

test("doctor passes a sound setup without calling the model or creating the store", async () => {
  const project = new Project();
  const fake = await serve([]);
  const mcpServers = { demo: referenceServer("everything") };
  project.write("fairlead.json", { model: "fake/m", providers: { fake: fake.provider }, mcpServers });
  const { code, stdout } = await project.run("doctor");
  expect(code, stdout).toBe(0);
  expect(stdout).toMatch(/✓ price: \$2\.00 in, \$8\.00 out[^]*✓ server demo: MCP \d{4}-\d\d-\d\d, \d+ tools/);
  expect(fake.requests).toEqual([]);
  expect(project.has(".fairlead")).toBe(false);
  await expectGone(project.read("everything.pid"));
});

test("doctor names each problem", async () => {
  const project = new Project();
  project.write("fairlead.json", {
    model: "anthropic/x",
    agents: { capped: { model: "local/x", limits: { usd: 1 } } },
    providers: { local: (await serve([])).provider },
    mcpServers: { gone: { command: "./no-such-server" }, unset: { command: "x", args: ["${NOT_SET}"] } },
  });
  const { checks } = await project.json<Diagnosis>(1, "doctor");
  expect(checks.filter(({ status }) => status === "failed").map(({ message }) => message)).toEqual(
    ["ANTHROPIC_API_KEY", "usdPerMTok", "no-such-server", "NOT_SET"].map((word) => expect.stringContaining(word)),
  );
});
