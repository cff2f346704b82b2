import { describe, expect, test } from "vitest";
import { createRuntime } from "../../src/index.ts";
import { Project, referenceServer, shop } from "../cli/project.ts";
import { tools } from "../cli/shop.ts";
import { Terminal } from "../cli/tmux.ts";
import { hasProgram } from "../support/programs.ts";

const refund = (order) => ({ calls: [{ tool: "refund", input: { order } }] });

test("approve --for always, then list, use, count and revoke", async () => {
  const project = new Project();
  project.writeShop();
  const call = (code, order) => project.json(code, "tools", "call", "refund", JSON.stringify({ order }));
  await call(3, "A1");
  const given = await project.run(
    "approve",
    "last",
    "--for",
    "always",
    "--when",
    '{"order":{"matches":"^A"}}',
    "--expires",
    "7d",
  );
  const [, id] = /Standing approval: refund when order matches[^]*until \d{4}[^]*approvals revoke (\w+)/.exec(
    given.stderr,
  );
  await call(0, "A2");
  expect((await project.run("approvals")).stdout).toContain(id);
  expect((await project.run("tools", "stats")).stdout).toMatch(
    /refund\n {2}2 of 2 succeeded\n {2}median .*\n {2}1 approved · 1 under a/,
  );
  await project.json(0, "approvals", "revoke", id);
  await call(3, "A3");
});

test("the tenth approval shows a proposal, and one command accepts it", async () => {
  const project = new Project();
  project.writeShop();
  const agents = [{ name: "default", tools: { refund: { ...tools.refund, execute: () => "refunded" } } }];
  await using runtime = await createRuntime({ agents, store: project.path(".fairlead/fairlead.db") });
  for (let count = 0; count < 9; count++)
    await runtime.approve((await runtime.call("default", "refund", { order: "1" })).id);
  await project.json(3, "tools", "call", "refund", '{"order":"2"}');
  const [, id] = /Proposed: stop asking about refund[^]*approvals accept (\w+)/.exec(
    (await project.run("approve", "last")).stderr,
  );
  expect(await project.json(0, "approvals", "accept", id)).toMatchObject({ covers: "refund", isEarned: true });
  expect((await runtime.call("default", "refund", { order: "3" })).status).toBe("done");
});

describe.skipIf(!hasProgram("tmux", "apt-get install tmux (or: brew install tmux)"))("on a terminal", () => {
  test("the prompt shows the terms, and one answer does for the run", async () => {
    const { project } = await shop([refund("1"), refund("2"), "Refunded."], { policy: { expiresInMs: 600_000 } });
    const terminal = new Terminal(project, ["run", "Go"]);
    await terminal.shows(/Expires at \d[^]*any refund call for this run\n.*any refund call always[^]*● Decide later/);
    terminal.press("Down", "Down", "Enter");
    await terminal.shows(/Standing approval: refund\n +in run_[^]*exit 0$/);
    expect(project.effects).toEqual(["refund 1", "refund 2"]);
  });

  test("where private data would leave, it offers to clear the destination and nothing lasting", async () => {
    const { project } = await shop([
      { calls: [{ tool: "echo" }] },
      { calls: [{ tool: "note" }] },
      { calls: [{ tool: "note" }] },
      "Noted.",
    ]);
    const config = project.read("fairlead.config.mts");
    project.write(
      "fairlead.config.mts",
      config.replace("export default", "tools.echo.private = true;\nexport default"),
    );
    const terminal = new Terminal(project, ["run", "Go"]);
    await terminal.shows(/Approve once\n.*Approve, and clear tool:note for this run\n.*Edit[^]*● Decide later/);
    terminal.press("Down", "Down", "Enter");
    await terminal.shows(/exit 0$/);
    expect(project.effects).toEqual(["note", "note"]);
  });

  test("where a tool's own guard asks, which no standing approval lifts, it offers none", async () => {
    const { project } = await shop([refund("1"), "Refunded."]);
    const guard = 'tools.refund.inspect = () => ({ on: {}, guard: "The provider is wary." });';
    project.write(
      "fairlead.config.mts",
      project.read("fairlead.config.mts").replace("export default", `${guard}\nexport default`),
    );
    const terminal = new Terminal(project, ["run", "Go"]);
    await terminal.shows(/● Decide later/);
    expect(terminal.screen()).toMatch(/The provider is wary[^]*Approve once\n.*Edit and approve/);
  });

  test("a server's form is asked field by field", async () => {
    const project = new Project();
    project.write("fairlead.json", { mcpServers: { ev: referenceServer("everything") }, policy: { default: "allow" } });
    const terminal = new Terminal(project, ["tools", "call", "ev__trigger-elicitation-request"]);
    await terminal.shows(/- name \(string; required\)[^]*● Decide later/);
    terminal.press("Down", "Enter");
    const steps = [
      ["name", "Ada"],
      ["check", "Down"],
      ["firstLine"],
      ["email"],
      ["homepage"],
      ["birthdate"],
      ["integer", "C-u", "700"],
      ["integer", "C-u", "7"],
      ["number"],
      ["untitledSingleSelectEnum", "Down"],
      ["untitledMultipleSelectEnum", "Up"],
      ["untitledMultipleSelectEnum"],
      ["titledSingleSelectEnum"],
      ["titledMultipleSelectEnum"],
      ["legacyTitledEnum"],
    ];
    for (const [index, [field, ...keys]] of steps.entries()) {
      await terminal.shows(new RegExp(`^([^◇]*◇){${index + 1}}[^◇]*◆ +${field}\\b`));
      terminal.press(...keys, "Enter");
    }
    await terminal.shows(/That does not fit[^]*exit 0$/);
    const answers = (await project.run("export", "last")).stdout
      .split("\n")
      .filter((line) => line.includes("wait.answered"));
    expect(JSON.parse(answers[0]).answer.value).toEqual({
      name: "Ada",
      check: true,
      firstLine: "It was a dark and stormy night.",
      integer: 7,
      number: 3.14,
      untitledSingleSelectEnum: "Rachel",
      untitledMultipleSelectEnum: ["Guitar", "Bass"],
      titledSingleSelectEnum: "hero-1",
      titledMultipleSelectEnum: ["fish-1"],
      legacyTitledEnum: "pet-1",
    });
  });
});
