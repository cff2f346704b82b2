import { expect, test, vi } from "vitest";
import type { ApiKey } from "../../src/core/records.ts";
import { Project } from "../cli/project.ts";
import { browseAs } from "../fixtures/oauth/browser.ts";
import { serveGuarded } from "../fixtures/oauth/guarded.ts";
import { guardedApp } from "./auth-support.ts";

test("a key is made with no store, shown once, and revoked under a running server", async () => {
  const project = new Project();
  const mistake = await project.run("keys", "create", "ci", "--role", "aprove");
  expect([mistake.code, mistake.stderr]).toEqual([2, expect.stringContaining("approve")]);
  expect(project.has(".fairlead")).toBe(false);

  const made = await project.run("keys", "create", "ci", "--name", "nightly", "--expires", "30d");
  expect(made.stdout).toMatch(/^flk_\w+\n$/);
  const token = made.stdout.trim();
  const { ask } = await guardedApp({}, { store: project.path(".fairlead/fairlead.db") });
  expect((await ask(token)).body).toEqual({ principal: { id: "ci" }, roles: ["run"] });

  const id = /key_\w+/.exec(made.stderr)?.[0] ?? "";
  const revoked = await project.json<ApiKey>(0, "keys", "revoke", id);
  expect((revoked.expiresAt ?? 0) - revoked.createdAt).toBe(30 * 86_400_000);
  expect((await ask(token)).status).toBe(401);
  const { stdout } = await project.run("keys");
  expect(stdout).toMatch(new RegExp(`${id} +ci +run +revoked +nightly\n$`));
});

test("`mcp login --principal` links that principal's account", async () => {
  const project = new Project();
  const { url } = await serveGuarded();
  project.write("fairlead.json", { mcpServers: { shop: { url, oauth: { perPrincipal: true } } } });
  const { child, result } = project.start("mcp", "login", "shop", "--principal", "dana", "--json");
  let shown = "";
  child.stderr.on("data", (text: string) => (shown += text));
  const found = await vi.waitUntil(() => /(http\S+authorize\S+)\n/.exec(shown)?.[1], { timeout: 30_000 });
  await browseAs("boss")(found);
  expect((await result).json).toMatchObject({ server: "shop", principal: "dana", tools: 3 });
  expect(await project.json(0, "mcp", "logout", "shop", "--principal", "dana")).toMatchObject({ revoked: true });
});
