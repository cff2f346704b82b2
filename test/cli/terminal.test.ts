import { describe, expect, test } from "vitest";
import { hasProgram } from "../support/programs.ts";
import { Project, REFUND, shop } from "./project.ts";
import { Terminal } from "./tmux.ts";

const MENU = /● Decide later/;

describe.skipIf(!hasProgram("tmux", "apt-get install tmux (or: brew install tmux)"))("on a terminal", () => {
  test("the prompt shows the whole arguments, and approving carries the run on", async () => {
    const order = `${"日本".repeat(40)}-END`;
    const { project } = await shop([
      { text: "One moment.", calls: [{ tool: "refund", input: { order } }] },
      "Refunded.",
    ]);
    const terminal = new Terminal(project, ["run", "Go"], 40);
    await terminal.shows(MENU);
    expect(terminal.screen("-J").replaceAll(" ", "")).toContain(`"order":"${order}"`);
    terminal.press("Down", "Enter");
    await terminal.shows(/^One moment\.\n[^]*\n✓ refund .*… +\S+s\nRefunded\.\n+done.*\s\$0\.\d+\nexit 0$/);
    expect(terminal.screen()).not.toMatch(/Thinking|Working|Starting/);
    expect(project.effects).toEqual([`refund ${order}`]);
  });

  test("keys typed ahead are dropped, and a bare Enter leaves the run waiting", async () => {
    const { project } = await shop(REFUND);
    project.env.NO_COLOR = "1";
    const terminal = new Terminal(project, ["run", "Go"]);
    terminal.press("Down", "Enter");
    await terminal.shows(MENU);
    terminal.press("Enter");
    await terminal.shows(/fairlead approve wait_\w+\n[^]*exit 3$/);
    expect(terminal.screen("-e")).not.toContain("\u001b");
    expect(project.effects).toEqual([]);
  });

  test("an invalid edit is asked again, and a valid one runs", async () => {
    const { project } = await shop(REFUND);
    const terminal = new Terminal(project, ["run", "Go"]);
    await terminal.shows(MENU);
    terminal.press("Up", "Up", "Enter");
    await terminal.shows(/as JSON\n.*{"order":"1042"}/);
    terminal.press("C-u", '{"order":7}', "Enter");
    await terminal.shows(/still\s+open[^]*● Decide later/);
    terminal.press("Up", "Up", "Enter");
    await terminal.shows(/still\s+open[^]*as JSON/);
    terminal.press("C-u", '{"order":"7"}', "Enter");
    await terminal.shows(/exit 0$/);
    expect(project.effects).toEqual(["refund 7"]);
  });

  test("a denial carries its reason to the model", async () => {
    const { project } = await shop(REFUND);
    const terminal = new Terminal(project, ["run", "Go"]);
    await terminal.shows(MENU);
    terminal.press("Up", "Enter");
    await terminal.shows(/Why\?/);
    terminal.press("too late", "Enter");
    await terminal.shows(/Result: .*too late[^]*exit 0$/);
    expect(project.effects).toEqual([]);
  });

  test("a call in flight has a live line with the cost, and Ctrl-C leaves a run that resumes", async () => {
    const { project } = await shop([{ calls: [{ tool: "hang" }] }, "Going on."]);
    const terminal = new Terminal(project, ["run", "Go"]);
    await terminal.shows(/^[\u2800-\u28ff] hang +\d+s\n +Working \$0\.\d+/);
    terminal.press("C-c");
    await terminal.shows(/exit 4$/);
    const [, id] = /fairlead resume (run_\w+)/.exec(terminal.screen())!;
    expect(await project.json(0, "resume", id!)).toMatchObject({ text: "Going on.", unsettled: [{ tool: "hang" }] });
  });

  test("with no prompt it holds a conversation, in one run, and a paste is one message", async () => {
    const { project } = await shop(({ step, lastUserText }) => `Reply ${step} to ${JSON.stringify(lastUserText)}`);
    const terminal = new Terminal(project, ["run"]);
    await terminal.shows(/›$/);
    terminal.press("hello", "Enter");
    await terminal.shows(/Reply 0 to "hello"[^]*›$/);
    terminal.press("two", "Enter", "lines", "Enter");
    await terminal.shows(/Reply 1 to "two\\nlines"[^]*›$/);
    terminal.press("C-d");
    await terminal.shows(/fairlead run --continue run_\w+\nexit 0$/);
    expect(await project.json(0, "runs")).toHaveLength(1);
  });

  test("undo shows its plan, and goes ahead only on a yes", async () => {
    const { project } = await shop(REFUND, { policy: { default: "allow" } });
    await project.json(0, "run", "Go");
    for (const [key, ending, effects] of [
      ["Enter", /Nothing was undone\.\nexit 4$/, ["refund 1042"]],
      ["y", /Reversed:[^]*exit 0$/, ["refund 1042", "unrefund 1042"]],
    ] as const) {
      const terminal = new Terminal(project, ["undo", "last"]);
      await terminal.shows(/by refund {"order":"1042"}[^]*Reverse 1 call\?/);
      terminal.press(key);
      await terminal.shows(ending);
      expect(project.effects).toEqual(effects);
    }
  });

  test("init asks for the model, the starter, trust and private data", async () => {
    const project = new Project();
    project.env.GEMINI_API_KEY = "not-a-real-key";
    const terminal = new Terminal(project, ["init"]);
    await terminal.shows(/● google\/.*GEMINI_API_KEY is set/);
    terminal.press("Enter");
    await terminal.shows(/● files/);
    terminal.press("Enter");
    await terminal.shows(/Trust files\?/);
    terminal.press("y");
    await terminal.shows(/Does files hold private data\?/);
    terminal.press("y");
    await terminal.shows(/exit 0$/);
    expect(project.read("fairlead.json")).toMatch(/"model": "google\/[^]*"trusted": true,[^]*"private": true\n/);
  });
});
