import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { MAIN, Project, shop } from "../cli/project.ts";
import { isAlive, stdioShop } from "../mcp/support.ts";
import { isFull } from "../support/mode.ts";
import { calls, open } from "../support/runs.ts";
import { connect, until } from "./editor.ts";

/** The command, started in some other folder, as an editor would. */
async function launch(project: Project, ...flags: string[]) {
  const child = spawn(process.execPath, [MAIN, "acp", ...flags], { cwd: new Project().dir, env: project.env });
  onTestFinished(() => void child.kill("SIGKILL"));
  const written = { stdout: "", stderr: "" };
  const connecting = connect(child.stdin, child.stdout, project.dir);
  for (const name of ["stdout", "stderr"]) child[name].on("data", (bytes) => (written[name] += bytes));
  const quit = async () => (child.stdin.end(), (await once(child, "close"))[0]);
  return Object.assign(await connecting, { written, quit });
}

test("standard output holds only the protocol, and the end of input leaves the run waiting", async () => {
  const { project } = await shop([calls("whoami"), calls(["refund", { order: "7" }])]);
  const config = project.read("fairlead.config.mts");
  project.write("fairlead.config.mts", `${config}process.stdout.write("noise from the config");`);
  const editor = await launch(project);
  const session = await editor.start();
  session.prompt("Refund it").catch(() => {});
  await until(() => editor.asked[0]);
  expect(await editor.quit()).toBe(0);
  const lines = editor.written.stdout.trimEnd().split("\n");
  expect(new Set(lines.map((line) => JSON.parse(line).jsonrpc))).toEqual(new Set(["2.0"]));
  expect(editor.written.stderr).toBe("noise from the confignoise from a tool\n");
  const { runtime } = await open([], { store: project.path(".fairlead/fairlead.db") });
  expect(await runtime.get(session.id)).toMatchObject({ status: "waiting" });
});

test.runIf(isFull)("`fairlead approve` of a call to the editor's server leaves the call to the editor", async () => {
  const { project } = await shop([calls(["shop__refund", { orderId: "7" }]), calls("shop__pid"), "Over."], {
    policy: { allow: ["shop__pid"] },
  });
  const server = stdioShop();
  const editor = await launch(project);
  const turn = (await editor.start([{ name: "shop", ...server.options, env: [] }])).prompt("Refund it");
  await until(() => editor.asked[0]);
  expect((await project.run("approve", "last")).stderr).toContain("a tool of an editor");
  expect([await turn, server.entries("refund").length]).toEqual(["end_turn", 1]);
  const pid = Number(/\d+/.exec(editor.calls()[1].content[0].content.text)[0]);
  expect([isAlive(pid), await editor.quit(), isAlive(pid)]).toEqual([true, 0, false]);
});

test.runIf(isFull)(
  "a turn that the end of input cuts short goes on with /resume, under --config and --model",
  async () => {
    let isStuck = true;
    const { project, fake } = await shop(() => (isStuck ? new Promise(() => {}) : "Back."), { model: "fake/other" });
    const flags = ["--config", project.path("fairlead.config.mts")];
    const workspace = new Project();
    const editor = await launch(workspace, ...flags, "--model", "fake/m");
    const session = await editor.start();
    session.prompt("Go").catch(() => {});
    await until(() => fake.requests.length);
    expect(await editor.quit()).toBe(0);

    isStuck = false;
    const later = await launch(workspace, ...flags);
    const loaded = await later.load(session.id);
    await until(() => later.said().includes("send `/resume`"));
    expect([await loaded.prompt("/resume"), later.said()]).toEqual(["end_turn", expect.stringMatching(/Back.$/)]);
    expect([project.has(".fairlead"), workspace.has(".fairlead")]).toEqual([true, false]);
  },
);
