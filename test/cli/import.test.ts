import { execFileSync } from "node:child_process";
import { mkdirSync, statSync } from "node:fs";
import { parseEnv } from "node:util";
import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { dotenvLine, moveCredentials } from "../../src/cli/init/import/credentials.ts";
import { isGateway } from "../../src/cli/init/import/entries.ts";
import { readHostFile, requireServers } from "../../src/cli/init/import/hosts.ts";
import { type Imported, importServers } from "../../src/cli/init/import/index.ts";
import { withServers } from "../../src/cli/init/import/write.ts";
import { loadConfig } from "../../src/config/load.ts";
import { Variables } from "../../src/config/variables.ts";
import { type Failure, MAIN, Project } from "./project.ts";

const VS_CODE = `\uFEFF{ // mine\r
  "inputs": [{ "type": "promptString", "id": "region", "default": "eu" }],\r
  "servers": {\r
    "lint": { "command": "lint", "args": ["src/**/*.ts", 1.10, "\${workspaceFolder}/x"], "env": { "API_TOKEN": "tok#1234'5678" } },\r
    "docs": { "url": "https://example.com/\${input:region}", "headers": { "Authorization": "Bearer abcd12345678" }, },\r
    "unset": { "command": "x", "args": ["\${env:NOT_SET}"] },\r
    "odd": { "type": "ws", "url": "ws://example.com" },\r
    "mine": { "command": "npx", "args": ["fairlead", "gateway"] },\r
  },\r
}`;

function into(project: Project, name: string, config = "fairlead.json") {
  return importServers(project.path(config), { from: project.path(name), model: undefined, asks: false });
}

test("a VS Code file is imported as saved, its credentials go to .env, and the block to paste has its shape", async () => {
  const project = new Project();
  project.write(".vscode/mcp.json", VS_CODE);
  const found = await project.json<Failure>(2, "init", "--import");
  expect(found.error.message).toContain(".vscode/mcp.json (VS Code, 5 servers)");
  const result = await project.json<Imported>(0, "init", "--import", ".vscode/mcp.json", "--trust", "lint");

  const args = [MAIN, "gateway", "--config", project.path("fairlead.json")];
  expect(result).toMatchObject({
    skipped: [{ name: "odd" }, { name: "mine", reason: expect.stringContaining("gateway itself") }],
    notes: [expect.stringContaining("NOT_SET")],
    paste: {
      servers: { fairlead: { type: "stdio", command: process.execPath, args, env: { PATH: expect.any(String) } } },
    },
  });
  mkdirSync(project.path("elsewhere"));
  const config = await loadConfig({ cwd: project.path("elsewhere"), file: project.path("fairlead.json"), env: {} });
  expect(config.servers).toMatchObject({
    lint: {
      options: {
        args: ["src/**/*.ts", "1.10", project.path("x")],
        env: { API_TOKEN: "tok#1234'5678" },
        cwd: project.dir,
        trusted: true,
      },
    },
    docs: { options: { url: "https://example.com/eu", headers: { Authorization: "Bearer abcd12345678" } } },
  });
  expect(project.read("fairlead.json") + JSON.stringify(result)).not.toMatch(/tok#|abcd1234/);
  expect(statSync(project.path(".env")).mode & 0o777).toBe(0o600);
  expect(project.read(".gitignore")).toContain(".env");
  expect(project.read(".vscode/mcp.json")).toBe(VS_CODE);

  const before = [project.read("fairlead.json"), project.read(".env")];
  expect(await into(project, ".vscode/mcp.json")).toMatchObject({ imported: [], present: ["lint", "docs", "unset"] });
  expect([project.read("fairlead.json"), project.read(".env")]).toEqual(before);
});

test("an existing config and .env keep all that they had", async () => {
  const project = new Project();
  const [head, tail] = ['\uFEFF{ // mine\r\n\t"mcpServers":{', '"a": {"command":  "mine"} /* é */ }}'];
  project.write("fairlead.json", head + tail);
  project.write(".env", "B_TOKEN=older-value");
  const remote = {
    command: "npx",
    args: ["--header", "Authorization:${AUTH_HEADER}"],
    env: { AUTH_HEADER: "Bearer abcd12345678", TOKEN: "newer-value" },
  };
  project.write("desktop.json", {
    mcpServers: { a: { command: "theirs", env: { TOKEN: "unused-value" } }, b: remote },
  });

  expect(await into(project, "desktop.json")).toMatchObject({
    imported: ["b"],
    skipped: [{ name: "a" }],
    paste: { mcpServers: {} },
  });
  const text = project.read("fairlead.json");
  expect([text.startsWith(head), text.endsWith(tail)]).toEqual([true, true]);
  expect(project.read(".env")).toMatch(/^B_TOKEN=older-value\nB_AUTH_HEADER_SECRET=.*\nB_TOKEN_2=.*\n$/);
  expect(statSync(project.path(".env")).mode & 0o777).toBe(0o600);
  expect((await loadConfig({ cwd: project.dir, env: {} })).servers).toMatchObject({
    a: { options: { command: "mine" } },
    b: { options: remote },
  });
});

test("of Claude Code's file, the user's servers and this project's are taken", async () => {
  const project = new Project();
  const mcpServers = { a: { command: "a" } };
  const projects = { [project.dir]: { mcpServers, history: ["x".repeat(2_000_000)] }, "/other": { mcpServers } };
  project.write(".claude.json", { mcpServers, projects });
  expect(await readHostFile(project.path(".claude.json"), project.path("src"))).toMatchObject({
    blocks: [{ path: ["mcpServers"], project: undefined }, { project: project.dir }],
    otherProjects: ["/other"],
  });
  project.write(".claude.json", { projects });
  const elsewhere = await readHostFile(project.path(".claude.json"), "/nowhere");
  expect(() => requireServers(elsewhere)).toThrow(project.dir);
});

test("nothing is written when the source, the config or the place for credentials is unfit", async () => {
  const project = new Project();
  project.write("broken.json", '{\n"mcpServers": { "a": { "command": "a" }\n}');
  project.write("good.json", { mcpServers: { a: { command: "a", env: { TOKEN: "abcd12345678" } } } });
  await expect(into(project, "broken.json")).rejects.toThrow(/broken\.json:3:2: A closing brace/);
  await expect(into(project, "good.json", "broken.json")).rejects.toThrow("closing brace");
  await expect(into(project, "good.json", "good.json")).rejects.toThrow("is the file to import");
  await expect(into(project, "good.json", "fairlead.yaml")).rejects.toThrow("writes JSON");
  project.write(".env", "A=1\n");
  execFileSync("sh", ["-c", "git init -q && git add .env"], { cwd: project.dir, stdio: "pipe" });
  await expect(into(project, "good.json")).rejects.toThrow("git tracks");
  expect([project.has("fairlead.json"), project.has(".gitignore"), project.read(".env")]).toEqual([
    false,
    false,
    "A=1\n",
  ]);
});

test("the gateway is known however it is started, and another program's is not taken for it", () => {
  const ours = [
    { command: "/usr/bin/node", args: ["/x/bin/fairlead.js", "gateway"] },
    { command: "cmd", args: ["/c", "fairlead.cmd", "--config", "x", "gateway"] },
    { url: "https://example.com/mcp", headers: { Authorization: "Bearer flk_0123" } },
  ];
  expect(ours.map((entry) => isGateway("x", entry))).toEqual([true, true, true]);
  expect(isGateway("x", { command: "docker", args: ["mcp", "gateway", "run"] })).toBe(false);
});

test("a credential leaves the entry wherever it stands, and comes back exactly", async () => {
  const secret = fc.stringMatching(/^[\w!$*+.~-]{0,20}$/).map((text) => `Zq9${text}`);
  const text = fc.string({ unit: "binary" }).filter((each) => !each.includes("${"));
  await fc.assert(
    fc.property(text, secret, text, (server, word, other) => {
      const given = {
        args: ["--token", word, `--api-key=${word}`, "-e", `DB_PASSWORD=${word}`, `postgres://u:${word}@h/db`],
        env: { PASSWORD: `${word} ${other}`, HEADERS: `{"Authorization": "Bearer ${word}12345"}`, USE_AUTH: "true" },
        url: `https://h/mcp?a=1&key=${word.replaceAll("+", "")}`,
        headers: { "X-Anything": word },
        oauth: { clientSecret: word },
      };
      const { entry, variables } = moveCredentials(server, given, {});
      expect(JSON.stringify(entry)).not.toContain("Zq9");
      const expander = new Variables(variables);
      expect(expander.expandAll(entry)).toEqual(given);
      expect([...expander.secrets]).toEqual(expect.arrayContaining(Object.values(variables)));
      const line = dotenvLine("A", other);
      expect(line === undefined ? { A: other, B: "1" } : parseEnv(`${line}\nB=1`)).toEqual({ A: other, B: "1" });
    }),
    { seed: 8, numRuns: 150 },
  );
});

test("a password in a connection string, and a token in a whole command line, leave the entry", () => {
  const env = { DB: "Server=db;User Id=sa;Password=Zq9 pass;Encrypt=true" };
  expect(moveCredentials("s", { command: "npx -y srv --api-key Zq9abcdefg --port 80", env }, {})).toEqual({
    entry: {
      command: "npx -y srv --api-key ${S_COMMAND_SECRET} --port 80",
      env: { DB: "Server=db;User Id=sa;Password=${S_DB_SECRET};Encrypt=true" },
    },
    variables: { S_COMMAND_SECRET: "Zq9abcdefg", S_DB_SECRET: "Zq9 pass" },
  });
});

test.each(["", "// nothing", "{}", '{ "mcpServers": null }', '{ "mcp": { "servers": { /* none */ } } }'])(
  "servers can be added to the config %j",
  (text) => {
    const errors: [] = [];
    const value = parse(withServers(text, new Map([["a", { url: "u" }]]), [{ id: "i" }]), errors);
    expect([errors, value.mcpServers ?? value.mcp.servers, value.inputs]).toEqual([
      [],
      { a: { url: "u" } },
      [{ id: "i" }],
    ]);
  },
);
