import { expect, test } from "vitest";
import { loadPeer } from "../../src/core/peer.ts";
import { calls, open, spy } from "../support/runs.ts";
import { Project } from "./project.ts";

test("a missing argument points at the command's help", async () => {
  const { code, stderr } = await new Project().run("approve");
  expect(code).toBe(2);
  expect(stderr).toMatch(/missing required argument 'wait'\s+See `fairlead approve --help`\./);
});

test("doctor finds a mistyped workspace, and does not warn of leaks where there is no tool", async () => {
  const project = new Project();
  project.write("fairlead.json", { model: "ollama/m", workspace: "nope" });
  const { code, stdout } = await project.run("doctor");
  expect(code).toBe(1);
  expect(stdout).toContain(`✗ workspace: ${project.path("nope")} is not a folder`);
  expect(stdout).toContain("private data: no tool sends anything outward");
});

test("doctor and tools mark a tool whose rule has exceptions, and say each exception once", async () => {
  const project = new Project();
  project.write("fairlead.json", { model: "ollama/m", builtins: ["files"] });
  const [doctor, tools] = await Promise.all([project.run("doctor"), project.run("tools")]);
  expect(doctor.stdout).toMatch(
    /changes the workspace unasked: delete_file\*, [^]*\* Some calls are decided otherwise/,
  );
  expect(doctor.stdout.match(/delete_file/g)).toHaveLength(1);
  expect(tools.stdout).toContain("* delete_file, edit_file, move_file, write_file: ask when the tool says so");
});

test("approving a program's run says how the program goes on, and that works", async () => {
  const project = new Project();
  const pay = spy();
  const store = project.path(".fairlead/fairlead.db");
  const { runtime, start } = await open([calls("pay"), "Paid."], { store, tools: { pay } });
  await start();
  expect((await project.run("approve", "last")).stderr).toContain("`runtime.recover`");
  await runtime.recover();
  await expect.poll(async () => (await runtime.get("last")).status).toBe("done");
  expect(pay.inputs).toHaveLength(1);
});

test("a missing peer is named with what needs it", async () => {
  const name = "./no-such-driver.js";
  await expect(loadPeer("driver@1", () => import(name), "The store needs a driver.")).rejects.toThrow(
    "The store needs a driver. Install it beside fairlead with `npm install driver@1`",
  );
});
