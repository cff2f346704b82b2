import { join } from "node:path";
import { expect, test } from "vitest";
import { load, loadJson } from "./support.ts";

test("F28: a VS Code file loads as it is", async () => {
  const text = `{
    // Pasted from the editor
    "inputs": [
      { "type": "promptString", "id": "wiki-pin", "password": true },
      { "type": "promptString", "id": "team", "default": "blue" },
    ],
    "servers": {
      "files": { "type": "stdio", "command": "npx", "args": ["src/**/*.ts", "/* no comment */", "\${workspaceFolder}"], },
      "wiki": { "url": "https://example.com//mcp", "headers": { "X-Pin": "\${input:wiki-pin}", "X-Team": "\${input:team}" } },
    },
  }`;
  const { servers, workspace, warnings, stateDir, file } = await loadJson(text, { WIKI_PIN: "12345678" });
  expect(warnings).toEqual([]);
  expect(servers).toEqual({
    files: {
      status: "enabled",
      options: { command: "npx", args: ["src/**/*.ts", "/* no comment */", workspace], env: {}, cwd: workspace },
    },
    wiki: {
      status: "enabled",
      options: {
        url: "https://example.com//mcp",
        headers: { "X-Pin": "12345678", "X-Team": "blue" },
        oauth: { stateDir, configFile: file },
      },
    },
  });
});

const url = "https://example.com/mcp";

test.each([
  [{ serverUrl: url }, { url }],
  [
    { httpUrl: url, timeout: 30_000 },
    { url, timeoutMs: 30_000 },
  ],
  [
    { type: "streamableHttp", url, timeout: 60, autoApprove: [], disabled: false },
    { url, timeoutMs: 60_000 },
  ],
  [{ transport: "streamable_http", url, description: "Docs" }, { url }],
  [{ transport: { type: "http", url } }, { url }],
  [
    { type: "local", command: ["npx", "-y", "a"], environment: { A: "b" }, enabled: true },
    { command: "npx", args: ["-y", "a"], env: { A: "b" } },
  ],
  [
    { command: "x", args: null, env: { A: null, B: true }, trusted: true },
    { args: [], env: { B: "true" }, trusted: true },
  ],
])("F28: another host's spelling loads: %j", async (entry, options) => {
  expect(await loadJson({ mcp: { servers: { s: entry } } })).toMatchObject({
    servers: { s: { options } },
    warnings: [],
  });
});

test.each([
  [
    "fairlead.json",
    '{ "servers": { "s": { "command": "x", "args": [3.10, 12345678901234567890], "env": { "V": 1e3 } } } }',
  ],
  ["fairlead.yaml", "servers:\n  s:\n    command: x\n    args: [3.10, 12345678901234567890]\n    env: { V: 1e3 }"],
])("numbers in %s reach the server as they were written", async (name, text) => {
  const { servers } = await load({ [name]: text });
  expect(servers.s).toMatchObject({ options: { args: ["3.10", "12345678901234567890"], env: { V: "1e3" } } });
});

test("what is not honoured is warned of, and grants nothing", async () => {
  const entry = { type: "sse", url, alwaysAllow: ["x"], oauth: {}, gpuLayers: 2, headers: { A: "Bearer $TOKEN" } };
  const { warnings, agents } = await loadJson({ mcpServers: { s: entry } });
  expect(warnings.map((warning) => /`mcpServers\.s\.(\w+)`/.exec(warning)?.[1])).toEqual([
    "alwaysAllow",
    "gpuLayers",
    "headers",
  ]);
  expect(agents[0].policy).toBeUndefined();
});

test("a server that is switched off needs no variables", async () => {
  const { servers } = await loadJson({ servers: { a: { url: "${NO}", disabled: true }, b: { enabled: false } } });
  expect(servers).toMatchObject({ a: { status: "disabled" }, b: { status: "disabled" } });
});

test("`envFile` adds to one server, and `cwd` starts from the workspace", async () => {
  const { servers, dir, env } = await load({
    "a.env": "A=file\nB=file",
    "fairlead.json": {
      workspace: "work",
      servers: {
        a: { command: "x", envFile: "a.env", env: { B: "own" }, cwd: "sub" },
        b: { command: "x", envFile: "no" },
      },
    },
  });
  expect(servers).toMatchObject({
    a: { options: { env: { A: "file", B: "own" }, cwd: join(dir, "work", "sub") } },
    b: { status: "unusable", reason: expect.stringContaining("There is no file at") },
  });
  expect(env).toEqual({});
});
