import { readdirSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { inRepository, referenceServer, serve, shop } from "../cli/project.ts";
import { example, newProject } from "../support/examples.ts";
import { isFull } from "../support/mode.ts";
import { hasProgram } from "../support/programs.ts";

function evalsExample() {
  const project = example("evals");
  symlinkSync(inRepository("node_modules/zod"), project.path("node_modules/zod"));
  return project;
}

describe.runIf(hasProgram("bwrap", "apt install bubblewrap"))("the example", () => {
  test("compares two agents, writes its reports, and leaves trials to look at and nothing else", async () => {
    const project = evalsExample();
    const flags = "--agent default,hasty --threshold 90% --hourly-rate 60 --approval-minutes 1 --out out".split(" ");
    const report = await project.json(1, "eval", "tasks.yaml", ...flags);
    expect(report.candidates).toMatchObject([
      { name: "default", passRate: 1, wrongEffects: 0, cost: { runs: 0.45, review: 1, perAccepted: 0.3625 } },
      { name: "hasty", passRate: 0.75, wrongEffects: 1, approvals: { asked: 2 } },
    ]);
    expect(JSON.parse(project.read("out/report.json")).trials).toEqual(report.trials);
    expect(project.read("out/junit.xml")).toContain('tests="8" failures="1"');
    expect(project.read("out/report.html")).toContain("Under the threshold of 90%: hasty.");
    expect([project.has(".fairlead/fairlead.db"), project.has("total.txt")]).toEqual([false, false]);
    expect(await project.json(0, "show", report.trials[3].runId.slice(0, 12))).toMatchObject({ agent: "hasty" });
  });

  test("replays its recording", async () => {
    expect(await evalsExample().json(0, "replay", "refund.jsonl")).toEqual([{ file: "refund.jsonl", ok: true }]);
  });

  test.runIf(isFull)("records a trial, and names the divergence once the policy has changed", async () => {
    const project = evalsExample();
    expect((await project.run("eval", "questions.csv", "--threshold", "1")).stdout).toContain("is met");
    const { trials } = await project.json(0, "eval", "tasks.yaml", "--only", "total");
    expect((await project.run("diff", trials[0].runId)).stdout).toContain("+105");
    await project.json(0, "record", trials[0].runId, "runs/total.jsonl");
    await project.json(2, "record", trials[0].runId, "runs/total.jsonl");
    project.write(
      "fairlead.config.ts",
      project.read("fairlead.config.ts").replace("builtins:", 'policy: { ask: ["write_file"] }, builtins:'),
    );
    const { code, stdout } = await project.run("replay", "refund.jsonl", "runs/total.jsonl");
    expect([code, project.has("total.txt")]).toEqual([1, false]);
    expect(stdout).toMatch(/✓ refund.jsonl\n✗ runs\/total.jsonl\n.*`write_file`.*\n.*it ran\n.*asked for approval/);
  });
});

test.runIf(isFull).each(["SIGKILL", "SIGINT"])("after %s, no trial and no write is repeated", async (signal) => {
  const { project } = await shop(({ step, lastUserText: tool }) =>
    step === 0 ? { calls: [{ tool, input: { text: "a" } }] } : "Done.",
  );
  project.write("tasks.csv", "id,prompt,expect\na,note,done\nb,hang,done\nc,note,done\n");
  const { child, result } = project.start("eval", "tasks.csv");
  await project.untilEffect("hang");
  child.kill(signal);
  expect((await result).code).toBe(signal === "SIGINT" ? 4 : null);
  const report = await project.json(1, "eval", "tasks.csv");
  expect([report.reused, ...report.trials.map(({ status }) => status)]).toEqual([1, "passed", "error", "passed"]);
  expect(project.effects.map((effect) => effect.split(" ")[0])).toEqual(["note", "hang", "note"]);
});

test.runIf(isFull)("a trial has its own servers, and the project's instructions", async () => {
  const project = newProject();
  const fake = await serve(({ step, results }) =>
    step === 0
      ? {
          calls: [
            { tool: "fs__list_directory", input: { path: "." } },
            { tool: "fs__write_file", input: { path: "made.txt", content: "x" } },
          ],
        }
      : results[0],
  );
  const server = referenceServer("filesystem");
  project.write("server.mjs", `await import(${JSON.stringify(server.args[2])});`);
  project.write("AGENTS.md", "Be brief.");
  const mcpServers = { fs: { command: process.execPath, args: ["server.mjs", "."], trusted: true } };
  project.write("fairlead.json", { providers: { fake: fake.provider }, mcpServers });
  project.write("tasks.jsonl", {
    id: "\u001b[2J",
    prompt: "go",
    equals: "[FILE] AGENTS.md",
    check: "test -f made.txt",
  });
  const { code, stdout, stderr } = await project.run(
    "eval",
    "tasks.jsonl",
    "-k2",
    "-m",
    "fake/m",
    "--approve",
    "fs__write_file",
  );
  expect([code, stdout, project.has("made.txt")]).toEqual([0, expect.stringContaining("2 of 2 trials passed"), false]);
  expect(stderr).toContain("\\u001b[2J #1");
  expect(JSON.stringify(fake.requests[0])).toContain("Be brief.");
});

test.runIf(isFull)("a trial neither reads nor changes the project's memory, or another trial's", async () => {
  const project = newProject();
  const fake = await serve(
    ({ step, results, lastUserText: text }) =>
      [
        { calls: [{ tool: "search_memory", input: { query: "tea" } }] },
        { calls: [{ tool: "save_memory", input: { name: "drink", text: `${text} tea` } }], text: results[0] },
      ][step] ?? "Done.",
  );
  const memory = { folder: "notes" };
  project.write("fairlead.json", {
    model: "fake/m",
    providers: { fake: fake.provider },
    builtins: ["memory"],
    memory,
    policy: { default: "allow" },
  });
  await project.json(0, "run", "green");
  project.write("tasks.csv", "prompt,calls\nblack,save_memory\n");
  await project.json(0, "eval", "tasks.csv", "-k2", "--threshold", "1");
  await project.json(0, "run", "green");
  const found = [1, 4, 7, 10].map(
    (index) => /(green|black) tea/.exec(JSON.stringify(fake.requests[index].body.messages.at(-1)))?.[0],
  );
  expect(found).toEqual([undefined, undefined, undefined, "green tea"]);
});

test.runIf(isFull).each([
  [["gone.csv"], "gone.csv cannot be read"],
  [["tasks.csv"], "No model is set"],
  [["tasks.csv", "-m", "anthropic/claude-sonnet-5-5"], "ANTHROPIC_API_KEY"],
  [["tasks.csv", "--agent", "defualt"], "Closest: `default`"],
  [["tasks.csv", "--threshold", "90"], "90%"],
  [["tasks.csv", "--review-minutes", "8"], "--hourly-rate"],
  [["tasks.csv", "--only", "frist"], "Closest: `first`"],
])("eval %j is bad usage", async (args, message) => {
  const project = newProject();
  project.write("tasks.csv", "id,prompt,expect\nfirst,Hi,hello\n");
  expect((await project.json(2, "eval", ...args)).error.message).toContain(message);
});

test.runIf(isFull)("a fixture that is the project lacks the answers, and a total stops the eval", async () => {
  const project = evalsExample();
  project.write("desk/checks.ts", "export default () => true;");
  project.write("desk/notes.txt", "");
  project.write("desk/tasks.csv", "prompt,fixture,function\nWhat is the status of order 1042?,.,./checks.ts\n");
  const command = ["eval", "desk/tasks.csv", "-k", "2", "--out", "desk", "--usd", "50", "--total-usd"];
  expect(await project.json(4, ...command, "50")).toMatchObject({ stoppedBy: "totalUsd", trials: [{ repeat: 1 }] });
  const { reused, trials } = await project.json(0, ...command, "100");
  expect([reused, readdirSync(trials[1].workspace)]).toEqual([1, ["notes.txt"]]);
  await project.json(2, "eval", "desk/tasks.csv", "--total-usd", "5");
});
