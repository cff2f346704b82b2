import { cpSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import type { Reversal, Run, Wait } from "../../src/index.ts";
import { type Failure, Project, REFUND, serve, shop } from "./project.ts";

test("approve --input runs the edited call, once the edit is exact and valid", async () => {
  const { project } = await shop(REFUND);
  const { waits } = await project.json(3, "run", "Go");
  expect(await project.json<Wait[]>(0, "waits")).toEqual(waits);
  const refusal = async (input: string) => (await project.json<Failure>(2, "approve", "last", "--input", input)).error;
  expect((await refusal('{"order":"1","order":"2"}')).message).toContain("appears twice");
  expect((await refusal('{"order":5}')).message).toContain("still open");

  await project.json(0, "approve", waits[0].id.slice(5, 11), "--input", '{"order":"9"}');
  expect(project.effects).toEqual(["refund 9"]);
});

test("deny tells the model the reason", async () => {
  const { project } = await shop(REFUND);
  await project.json(3, "run", "Go");
  expect((await project.json(0, "deny", "last", "--reason", "too late")).text).toContain("too late");
  expect(project.effects).toEqual([]);
});

test("answer resumes a composite called by hand, and show nests its calls", async () => {
  const { project } = await shop([]);
  const asked = await project.run("tools", "call", "survey");
  expect(asked.code).toBe(3);
  expect(asked.stderr).toMatch(/▸ survey\n {2}↻ flaky +retry in .*\n +The line is busy\.\n {2}✓ flaky/);
  expect(asked.stderr).toMatch(/How many\?[^]*fairlead answer wait_\w+ VALUE/);

  expect((await project.json<Failure>(2, "answer", "last", "many")).error.message).toContain("invalid");
  expect(await project.json(0, "answer", "last", "-3")).toMatchObject({ output: { count: -3 } });
  expect((await project.run("show", "last")).stdout).toMatch(/\d {4}✓ flaky[^]*survey answered by \S+ after .*: -3/);
});

test("undo previews, then reverses what it can and lists what it cannot", async () => {
  const calls = [
    { tool: "refund", input: { order: "1" } },
    { tool: "note" },
    { tool: "refund", input: { order: "2" } },
  ];
  const { project } = await shop([{ calls }, "Done."], { policy: { default: "allow" } });
  await project.json(0, "run", "Go");
  const plan = await project.json<Reversal[]>(0, "undo", "last", "--dry-run");
  expect(plan.map(({ tool }) => tool)).toEqual(["refund", "note", "refund"]);
  expect(project.effects).toHaveLength(3);

  const { undo } = await project.json(0, "undo", "last", "--to", plan[0]!.call);
  expect(undo).toMatchObject({ reversed: [{ input: { order: "2" } }], notReversed: [] });
  const { code, stdout, stderr } = await project.run("undo", "last");
  expect({ code, stdout }).toEqual({ code: 0, stdout: "" });
  expect(stderr).toMatch(/Reversed:\n.*refund {"order":"1"}\nNot reversed:\n.*note\n +The tool has no undo\./);
  expect(project.effects.slice(3)).toEqual(["unrefund 2", "unrefund 1"]);
  expect((await project.json(0, "undo", "last")).undo).toMatchObject({ reversed: [], notReversed: [{ tool: "note" }] });
});

async function startedElsewhere(): Promise<{ project: Project; run: Run }> {
  const project = new Project();
  const fake = await serve(REFUND);
  project.write("fairlead.json", {});
  project.writeShop({ providers: { fake: fake.provider } }, "the other.mts");
  const { json, stderr } = await project.run("--config", "the other.mts", "run", "Go", "-m", "fake/m", "--json");
  expect(stderr).toContain(`fairlead --config 'the other.mts' approve ${json.waits[0].id}`);
  return { project, run: json };
}

test("a run goes on under the config and the model that it was started with", async () => {
  const { project, run } = await startedElsewhere();
  expect(await project.json(0, "approve", run.waits[0].id)).toMatchObject({ text: "Result: refunded" });
  await project.json(0, "undo", "last");
  expect(project.effects).toEqual(["refund 1042", "unrefund 1042"]);
});

test("with its config gone, the answer is recorded, and the run goes on when the config is back", async () => {
  const { project, run } = await startedElsewhere();
  const config = project.read("the other.mts");
  rmSync(project.path("the other.mts"));
  const { code, json, stderr } = await project.run("approve", run.waits[0].id, "--json");
  expect({ code, json }).toMatchObject({ code: 4, json: { cause: "unavailable", waits: [] } });
  expect(stderr).toMatch(/cannot be used here[^]*recorded/);
  expect(project.effects).toEqual([]);

  project.write("the other.mts", config);
  await project.json(0, "resume", "last");
  expect(project.effects).toEqual(["refund 1042"]);
});

test("a copy of a project uses its own config, not the original's", async () => {
  const { project } = await shop(REFUND);
  await project.json(3, "run", "Go");
  const copy = new Project();
  cpSync(project.dir, copy.dir, { recursive: true });
  project.writeShop({ policy: { deny: ["refund"] } });
  await copy.json(0, "approve", "last");
  expect(copy.effects).toEqual(["refund 1042"]);
});

test("a config that no longer parses does not stand in the way of looking or cancelling", async () => {
  const { project } = await shop(REFUND);
  const { id } = await project.json(3, "run", "Go");
  project.write("fairlead.config.mts", "export default {");
  expect(await project.json(0, "runs")).toMatchObject([{ id }]);
  expect(await project.json(0, "show", id)).toMatchObject({ status: "waiting" });
  expect(await project.json(4, "cancel", id)).toMatchObject({ cause: "cancelled", waits: [] });
});
