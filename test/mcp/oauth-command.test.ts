import { chmodSync, readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { type Failure, Project } from "../cli/project.ts";
import { Terminal } from "../cli/tmux.ts";
import { browse, consent } from "../fixtures/oauth/browser.ts";
import { serveGuarded } from "../fixtures/oauth/guarded.ts";
import { hasProgram } from "../support/programs.ts";

const PATIENCE = { timeout: 50_000, interval: 20 };

/** A project whose browser only notes the URL that it was given. */
async function guardedProject(settings = {}) {
  const server = await serveGuarded();
  const project = new Project();
  const mcpServers = { shop: { url: server.url, trusted: true } };
  project.write("fairlead.json", { mcpServers, policy: { default: "allow" }, ...settings });
  project.write("browser", '#!/bin/sh\nprintf %s "$1" > opened.new && mv opened.new opened\n');
  chmodSync(project.path("browser"), 0o755);
  project.env.BROWSER = project.path("browser");
  return { server, project, authority: server.authority };
}

/** Starts `mcp login`, and waits for the URL that it prints. */
async function startLogin(project: Project, ...flags: string[]) {
  const { child, result } = project.start("mcp", "login", "shop", ...flags);
  let printed = "";
  child.stderr.on("data", (text: string) => (printed += text));
  const url = await vi.waitUntil(() => /^ +(http\S+)\n/m.exec(printed)?.[1], PATIENCE);
  return { child, result, url };
}

async function logIn(project: Project) {
  const { child, result, url } = await startLogin(project);
  child.stdin.end();
  await browse(url);
  return result;
}

describe("fairlead mcp", { timeout: 120_000 }, () => {
  test("login, a call and logout, with no terminal: no browser is opened and no token is shown", async () => {
    const { project, authority } = await guardedProject({ builtins: ["files"] });
    const outputs = [await logIn(project), await project.run("tools", "call", "shop__whoami")];
    const [file] = readdirSync(project.path(".fairlead/oauth")).filter((name) => name.endsWith(".json"));
    const read = await project.run("tools", "call", "read_file", JSON.stringify({ path: `.fairlead/oauth/${file}` }));
    outputs.push(await project.run("mcp", "logout", "shop"));
    expect(outputs).toMatchObject([
      { code: 0, stdout: expect.stringContaining("Signed in to shop: 2 tools.") },
      { code: 0, stdout: expect.stringContaining("You sent [redacted]") },
      { code: 0, stdout: "Signed out of shop. Its tokens were deleted and revoked.\n" },
    ]);
    expect(read.stdout + read.stderr).toContain("is hidden from the agent");
    const shown = [...outputs, read].map(({ stdout, stderr }) => stdout + stderr).join();
    expect(authority.issued.filter((token) => shown.includes(token))).toEqual([]);
    expect(project.has("opened")).toBe(false);
  });

  test("over SSH, the address is pasted; a wrong paste is asked again", async () => {
    const { project, authority } = await guardedProject();
    const { child, result, url } = await startLogin(project, "--scope", "write", "--json");
    child.stdin.write(`what?\r\n${await consent(url)}\r\n`);
    const { code, json, stderr } = await result;
    expect(json).toEqual({ server: "shop", issuer: authority.origin, scopes: ["read", "write"], tools: 2 });
    expect(stderr).toContain("it has no `code` in it");
    expect(code).toBe(0);
  });

  test("a denial exits with 1, and a wrong name with 2", async () => {
    const { project, authority } = await guardedProject();
    authority.denial = { error: "access_denied", error_description: "No\u001b[2J" };
    const denied = await logIn(project);
    expect(denied).toMatchObject({ code: 1, stderr: expect.stringContaining("said no (access_denied: No") });
    expect(denied.stderr).not.toContain("\u001b");
    expect((await project.json<Failure>(2, "mcp", "login", "shp")).error.message).toContain("Closest: `shop`");
  });

  test("processes that race for a rotating refresh token send it once", async () => {
    const { project, authority, server } = await guardedProject();
    await logIn(project);
    authority.expireAccessTokens();
    server.tokensSeen.length = 0;
    // The first refresh is held until all three have been turned away, and have had the time to start their own.
    authority.onToken = async () => {
      await vi.waitUntil(() => server.tokensSeen.length >= 3, PATIENCE);
      await sleep(300);
    };
    const runs = await Promise.all([1, 2, 3].map(() => project.json(0, "tools", "call", "shop__whoami")));
    expect(runs.map(({ status }) => status)).toEqual(["done", "done", "done"]);
    expect(authority.refreshes()).toBe(1);
  });

  test("a process that is killed while it refreshes leaves no lock", async () => {
    const { project, authority } = await guardedProject();
    await logIn(project);
    authority.expireAccessTokens();
    const { child, result } = project.start("tools");
    authority.onToken = async () => {
      child.kill("SIGKILL");
      await result;
      return new Response(null, { status: 503 });
    };
    await result;
    authority.onToken = undefined;
    expect(await project.json(0, "tools", "call", "shop__whoami")).toMatchObject({ status: "done" });
    expect(authority.refreshes()).toBe(2);
  });

  test.skipIf(!hasProgram("tmux", "apt-get install tmux (or: brew install tmux)"))(
    "on a terminal it opens the browser, takes a paste, and gives way to Ctrl-C",
    async () => {
      const { project } = await guardedProject();
      const terminal = new Terminal(project, ["mcp", "login", "shop"]);
      await vi.waitUntil(() => project.has("opened"), PATIENCE);
      terminal.press(await consent(project.read("opened")), "Enter");
      await terminal.shows(/Signed in to shop: 2 tools\.\nexit 0$/);

      const opened = project.read("opened");
      const second = new Terminal(project, ["mcp", "login", "shop", "--no-browser"]);
      await second.shows(/Paste/);
      second.press("C-c");
      await second.shows(/exit 130$/);
      expect(project.read("opened")).toBe(opened);
    },
  );
});
