import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadConfig } from "../../src/config/load.ts";
import { agentsMd } from "../../src/index.ts";
import { calls, eventsOf, open, spy } from "../support/runs.ts";
import { workspaceWith } from "./support.ts";

async function told(cwd) {
  const [{ tools }] = (await loadConfig({ cwd, env: {} })).agents;
  const { runtime, model, start } = await open(["ok"], { tools, instructions: "Be brief." });
  await start();
  const warnings = (await eventsOf(runtime, "warning.raised")).map(({ message }) => message);
  return { instructions: model.requests[0].instructions, warnings };
}

test("it follows the agent's own instructions, with no config, however it was saved", async () => {
  const saved = Buffer.from("\uFEFF# Café\r\n\r\nUse tabs.\r\n", "utf16le");
  expect(await told(workspaceWith({ "AGENTS.md": saved }))).toEqual({
    instructions: expect.stringMatching(/^Be brief\.\n\n.*AGENTS\.md:\n\n# Café\n\nUse tabs\.$/),
    warnings: [],
  });
});

test.each([{}, { "AGENTS.md": " \n" }, { "AGENTS.md": "Use tabs.", "fairlead.json": { agentsMd: false } }])(
  "absent, empty or turned off, it adds nothing (%#)",
  async (files) => {
    expect(await told(workspaceWith(files))).toEqual({ instructions: "Be brief.", warnings: [] });
  },
);

test("past the limit it is cut, and both the model and the user are told", async () => {
  const files = { "AGENTS.md": "Use tabs. And more.", "fairlead.json": { agentsMd: { maxLength: 9 } } };
  expect(await told(workspaceWith(files))).toEqual({
    instructions: expect.stringMatching(/Use tabs\.\n\[The last 10 characters of AGENTS.md are left out\.\]$/),
    warnings: [expect.stringContaining("raise `agentsMd.maxLength`")],
  });
});

test("it may be a link within the workspace, but not to what the agent may not read", async () => {
  const linkedTo = (target) => {
    const cwd = workspaceWith({
      "RULES.md": "Use tabs.",
      ".env": "A=1",
      "no.md": "A=1",
      "fairlead.json": { hidden: ["no.md"] },
    });
    symlinkSync(target, join(cwd, "AGENTS.md"));
    return told(cwd);
  };
  expect((await linkedTo("RULES.md")).instructions).toContain("Use tabs.");
  for (const target of [".env", "no.md", "nowhere", join(workspaceWith({ "x.md": "A=1" }), "x.md")]) {
    expect(await linkedTo(target)).toEqual({
      instructions: "Be brief.",
      warnings: [expect.stringContaining("AGENTS.md is left out")],
    });
  }
});

test("an edit reaches the next run, and not the one that made it", async () => {
  const workspace = workspaceWith({ "AGENTS.md": "Old." });
  const edit = spy({ effect: "read", execute: () => writeFileSync(join(workspace, "AGENTS.md"), "New.") });
  const { start, model } = await open([calls("edit"), "ok"], { tools: [agentsMd({ workspace }), { edit }] });
  await start();
  expect(JSON.stringify(model.requests)).not.toContain("New.");
  await start();
  expect(model.requests[2].instructions).toContain("New.");
});

test("a secret in it reaches neither the model nor the journal", async () => {
  const tools = agentsMd({ workspace: workspaceWith({ "AGENTS.md": "Log in with hunter2-hunter2." }) });
  const { runtime, start, model } = await open(["ok"], { tools, runtime: { secrets: ["hunter2-hunter2"] } });
  const { id } = await start();
  expect(model.requests[0].instructions).toContain("Log in with [redacted].");
  expect(JSON.stringify(await runtime.audit.events(id))).not.toContain("hunter2");
});
