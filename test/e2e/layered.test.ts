import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { fairlead } from "../../examples/layered/command.ts";
import { setStage } from "../../examples/layered/stage.ts";
import * as story from "../../examples/layered/story.ts";
import { gitIn } from "../../examples/layered/world/forge.ts";
import { inRepository } from "../cli/project.ts";
import { launchChromium } from "../support/chromium.ts";
import { isFull } from "../support/mode.ts";
import { hasProgram } from "../support/programs.ts";
import { tempFolder } from "../support/runs.ts";

const canRun = hasProgram("chromium", "apt-get install chromium") && hasProgram("bwrap", "apt-get install bubblewrap");

const passesTests = (cwd) => spawnSync(process.execPath, ["--test"], { cwd }).status === 0;
const toolsOf = (calls) => calls.map(({ tool }) => tool);

/** Those whose arguments or environment name the folder. Each that the stage starts has it in TMPDIR. */
function processesOf(folder) {
  const read = (pid, part) => {
    try {
      return readFileSync(`/proc/${pid}/${part}`, "utf8");
    } catch {
      return "";
    }
  };
  return readdirSync("/proc")
    .filter((pid) => /^\d+$/.test(pid) && (read(pid, "cmdline") + read(pid, "environ")).includes(folder))
    .map((pid) => read(pid, "cmdline"));
}

test.runIf(canRun)("the layered example goes from a webhook to an undo", { timeout: 300_000 }, async () => {
  const cleanUps = [];
  const cleanUp = async () => {
    while (cleanUps.length > 0) await cleanUps.pop()();
  };
  onTestFinished(cleanUp);
  const stage = await setStage((each) => cleanUps.push(each));
  const { client, world, model, place } = stage;
  const checkout = gitIn(join(place.folder, "checkout"));
  const history = () => world.git(["log", "--first-parent", "--format=%s", "main"]).split("\n");
  const voids = () => {
    using database = new DatabaseSync(world.warehouseDatabase, { readOnly: true, timeout: 5000 });
    return database.prepare("SELECT id, voids FROM shipments WHERE status = 'void'").all();
  };
  expect(passesTests(world.repository)).toBe(false);

  // Only a signed webhook wakes it.
  expect(await story.openIssue(stage, "a-wrong-secret")).toBe(401);
  expect((await client.deliveries()).items).toEqual([]);
  expect(await story.openIssue(stage)).toBe(202);
  const asked = await story.workUntilAsked(stage);
  const { id } = asked;
  expect(asked).toMatchObject({
    principal: { id: "trigger:github" },
    waits: [{ kind: "approval", tool: "forge__merge_pull_request", input: { number: 1 } }],
  });

  let events = (await client.events(id, { limit: 1000 })).items;
  const all = (type) => events.filter((event) => event.type === type);
  const callsOf = (tool) => all("call.proposed").filter((event) => event.tool === tool);
  const facts = (type) => all("call.recorded").flatMap(({ fact }) => (fact.type === type ? fact : []));

  // No request declared a server's tool, and each that was used had been found by a search.
  const isServers = (name) => /^(forge|shop|monitor)__/.test(name);
  const offered = (await client.tools("default")).items.map(({ name }) => name);
  expect(offered.filter(isServers)).toHaveLength(145);
  const declared = model.requests.flatMap(({ body }) => body.tools.map((tool) => tool.function.name));
  expect(declared).toContain("search_tools");
  expect(declared.filter(isServers)).toEqual([]);
  const inScripts = callsOf("run_code").map(({ call }) =>
    toolsOf(all("call.proposed").filter(({ parent }) => parent === call)),
  );
  expect(inScripts).toEqual([
    ["monitor__list_error_reports", "shop__get_order"],
    ["shell", "forge__open_pull_request"],
  ]);
  expect(facts("found").flatMap(({ tools }) => tools)).toEqual(
    expect.arrayContaining([...inScripts.flat().filter(isServers), "forge__merge_pull_request"]),
  );

  // The checks sent the first fix back, and passed before the pull request. Only the worktree has changed.
  expect(facts("evidence").map(({ passed }) => passed)).toEqual([false, true]);
  const passing = all("call.recorded").find(({ fact }) => fact.passed);
  expect(passing.cursor).toBeLessThan(callsOf("forge__open_pull_request")[0].cursor);
  const worktree = gitIn(join(place.folder, ".fairlead/worktrees", id));
  expect(worktree(["status", "--short"])).toBe(" M cart.mjs");
  expect(checkout(["status", "--short"])).toBe("");

  // The run came to rest while the carrier worked, and a push ended each of its waits long before a poll was due.
  const [{ call: subtask }] = callsOf("carrier");
  const pauses = all("wait.opened").filter(({ call }) => call === subtask);
  expect(pauses).not.toEqual([]);
  for (const { wait, request } of pauses) {
    const closed = all("wait.closed").find((event) => event.wait === wait);
    expect(all("signal.received")[closed.signal].name).toBe(request.signal);
    expect(closed.at).toBeLessThan(request.until);
  }
  const answered = all("call.finished").find(({ call }) => call === subtask);
  expect(answered.outcome.output.text).toBe("The pickup of shipment 5521 is cancelled.");
  expect(all("run.rested").find(({ run }) => run === id)).toMatchObject({ status: "waiting" });
  expect(all("run.rested").find(({ run }) => run === id).cursor).toBeLessThan(answered.cursor);

  expect(voids()).toEqual([{ id: 5521, voids: 1 }]);

  // The approval outlasts the server, and nothing is merged until it is given.
  expect(await story.killAndRestart(stage)).toBe("SIGKILL");
  expect((await client.get(id)).waits).toEqual(asked.waits);
  expect(history()).toEqual(["Add up a cart"]);
  expect(await story.approveInConsole(stage)).toContain("price * quantity");
  const done = await story.untilDone(stage, id);
  const merge = world.git(["rev-parse", "main"]);
  expect(done).toMatchObject({
    text: `Pull request #1 is merged as ${merge.slice(0, 7)}. Shipment 5521 is void.`,
    unsettled: [],
    evidence: [{ command: "node --test", passed: true }],
  });
  expect(done.warnings).toBeUndefined();
  expect(history()).toEqual(["Merge pull request #1", "Add up a cart"]);
  expect(passesTests(world.repository)).toBe(true);

  // Every request was priced at the config's rates, the coder's too.
  const { inputTokens, outputTokens, usd } = done.usage;
  expect(inputTokens).toBe(model.requests.reduce((sum, { text }) => sum + Math.ceil(Buffer.byteLength(text) / 4), 0));
  expect(usd).toBeCloseTo((inputTokens * 3 + outputTokens * 15) / 1e6, 6);
  expect(usd).toBeLessThan(2);
  expect((await client.budget(id)).items).toContainEqual({ scope: "run", unit: "usd", limit: 2, spent: usd });

  const { undo } = await story.undo(stage, id);
  expect(toolsOf(undo.reversed)).toEqual(["forge__merge_pull_request", "forge__open_pull_request", "merge_worktree"]);
  expect(undo.notReversed).toMatchObject(
    [
      { tool: "browser_dialog" },
      { tool: "browser_click", input: { on: { name: "Void" } } },
      { tool: "browser_click", input: { on: { name: "Sign in" } } },
      { tool: "carrier" },
    ].map((call) => ({ ...call, reason: "The tool has no undo." })),
  );
  expect(history()).toEqual(['Revert "Merge pull request #1"', "Merge pull request #1", "Add up a cart"]);
  expect(world.git(["diff", `${merge}~`, "main"])).toBe("");
  expect(world.git(["branch"])).toBe("* main");
  expect(worktree(["status", "--short"])).toBe("");

  // Over both servers and the undo, nothing happened twice, and no secret was stored or shown to the model.
  events = await fairlead(place, "show", id, "--events");
  expect(all("call.started").filter(({ tool }) => tool === "forge__merge_pull_request")).toHaveLength(1);
  expect(voids()).toEqual([{ id: 5521, voids: 1 }]);
  expect(world.carrier.cancelled).toEqual(["5521"]);
  expect(await story.verifyJournal(stage, id)).toEqual([{ id, events: events.length, head: expect.any(String) }]);
  expect(model.refusals).toEqual([]);
  for (const name of ["GITHUB_WEBHOOK_SECRET", "CARRIER_TOKEN", "WAREHOUSE_PASSWORD"])
    expect(JSON.stringify([events, model.requests])).not.toContain(world.variables[name]);

  expect(processesOf(stage.root)).not.toEqual([]);
  await cleanUp();
  await expect.poll(() => processesOf(stage.root), { timeout: 30_000 }).toEqual([]);
  expect(existsSync(stage.root)).toBe(false);
});

/** The demo, as a terminal's foreground job: Ctrl-C goes to its whole process group. */
function startDemo(...args) {
  const folder = tempFolder();
  const child = spawn(process.execPath, [inRepository("examples/layered/demo.ts"), ...args], {
    env: { ...process.env, TMPDIR: folder, NO_COLOR: "1" },
    detached: true,
  });
  const closed = once(child, "close");
  const pressCtrlC = () => child.exitCode === null && process.kill(-child.pid!, "SIGINT");
  onTestFinished(async () => {
    if (pressCtrlC()) await closed;
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  return {
    pressCtrlC,
    async prints(pattern) {
      await vi.waitUntil(() => pattern.test(output) || child.stdout.closed, { timeout: 200_000 });
      expect(output).toMatch(pattern);
      return pattern.exec(output)[0];
    },
    async end() {
      const [code] = await closed;
      return { code, output, folder };
    },
  };
}

async function expectTidyEnd(demo) {
  const { code, output, folder } = await demo.end();
  expect(code, output).toBe(0);
  await expect.poll(() => processesOf(folder), { timeout: 30_000 }).toEqual([]);
  expect(readdirSync(folder)).toEqual([]);
}

describe.runIf(canRun && isFull)("the demo", { timeout: 300_000 }, () => {
  test("tells the whole story", async () => {
    const demo = startDemo();
    await expectTidyEnd(demo);
    await demo.prints(/HTTP 401[^]*fails[^]*passes[^]*push[^]*is merged[^]*main: \w+ Revert[^]*is intact/);
  });

  test("with --wait leaves the merge to a person, who may refuse it", async () => {
    const demo = startDemo("--wait");
    const link = await demo.prints(/http\S+sign-in\S+/);
    await using browser = await launchChromium();
    const page = await browser.newPage();
    await page.goto(link);
    await page.getByRole("button", { name: "Deny", exact: true }).click();
    await page.getByLabel(/reason/i).fill("Not today");
    await page.keyboard.press("Control+Enter");
    expect(await demo.prints(/was not merged[^]*Ctrl-C/)).not.toContain("Merge pull request");
    demo.pressCtrlC();
    await expectTidyEnd(demo);
  });

  test.each([/Starting/, /browser_type/])("leaves nothing behind after Ctrl-C at %s", async (moment) => {
    const demo = startDemo();
    await demo.prints(moment);
    demo.pressCtrlC();
    await expectTidyEnd(demo);
  });
});
