import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { builtinTools, composite, createRuntime } from "../../src/index.ts";
import { machineAt } from "../../src/runtime/cluster/machine.ts";
import { createServer } from "../../src/server/index.ts";
import { withWorktree, WORKTREE_HELPERS } from "../../src/teams/worktree.ts";
import { isFull } from "../support/mode.ts";
import { hasPostgres } from "../support/postgres.ts";
import { calls, eventsOf, open, results, spy, tempStore } from "../support/runs.ts";
import { project } from "../workspace/support.ts";
import { until, usePostgres } from "./support.ts";

const READ = ["read_file", { path: "who.txt" }];
const WRITE = ["write_file", { path: "out.txt", content: "made" }];
/** It waits for an approval. */
const PAUSE = "pause";

/** The prompt is a list of steps. The last user text may be a note, so it is read from the request. */
function follow(requests, step) {
  const next = JSON.parse(requests.at(-1).messages[0].text)[step];
  return next ? calls(next) : "Done";
}

const child = composite({
  description: "Take steps in a copy of the workspace",
  inputSchema: { type: "object" },
  helpers: WORKTREE_HELPERS,
  async execute({ steps }, context) {
    const work = async (options) => ({
      run: await context.run("desk", JSON.stringify(steps), options),
      isAccepted: true,
    });
    return (await withWorktree(context, work)).merge ?? null;
  },
});

/** A workspace and a state folder of its own. `start` opens a runtime there, which on Postgres is a worker. */
function machine(store, name, more = {}) {
  const place = project({ "who.txt": name }, { folder: "files" });
  const stateDir = join(place.top, ".fairlead");
  const builtins = { use: ["files"], workspace: place.root, stateDir, ...more };
  async function start({ pools = ["default"], source } = {}) {
    const tools = [builtinTools(builtins), { pause: spy({ effect: "write" }), child }];
    const { runtime, model } = await open(({ step }) => follow(model.requests, step), {
      store,
      tools,
      runtime: { stateDir, source },
    });
    if (pools && store.includes("://")) await runtime.work({ pools });
    const run = (steps, options) => runtime.run("desk", JSON.stringify(steps), options);
    return { runtime, model, run, approve: ({ waits }) => runtime.approve(waits[0].id) };
  }
  return { ...place, stateDir, builtins, start, name: machineAt(stateDir) };
}

const usesOf = async (runtime, id) =>
  (await eventsOf(runtime, "call.recorded", id)).filter(({ fact }) => fact.key === "workspace.used");

function replaceWithEmpty(folder) {
  renameSync(folder, `${folder}.old`);
  mkdirSync(folder);
}

test("on SQLite a read records nothing, and a root that was changed and then replaced is reported", async () => {
  const home = machine(tempStore(), "home");
  const { runtime, run, approve } = await home.start();
  const waiting = await run([READ, WRITE, PAUSE, WRITE]);
  expect(await usesOf(runtime, waiting.id)).toEqual([]);
  replaceWithEmpty(home.root);
  expect((await approve(waiting)).reason).toMatch(/workspace is lost.*a new, empty folder/);
});

describe.runIf(hasPostgres)("a workspace on one of several machines", () => {
  const postgres = usePostgres();
  function cluster(builtins) {
    const store = postgres.newStore();
    const nodes = `${new URL(store).searchParams.get("schema")}.nodes`;
    return { store, nodes, home: machine(store, "home", builtins), away: machine(store, "away", builtins) };
  }

  test("a run that has only read stays home, outlasts a restart, and stops while its home is gone", async () => {
    const { home, away, nodes } = cluster();
    let here = await home.start();
    let run = await here.run([READ, PAUSE, READ, PAUSE, READ, PAUSE, READ]);
    const there = await away.start();
    expect(await usesOf(there.runtime, run.id)).toMatchObject([{ fact: { value: { machine: home.name } } }]);

    run = await there.approve(run);
    expect(results(here.model)).toEqual([expect.stringContaining("home")]);

    await here.runtime.close();
    await there.runtime.approve(run.waits[0].id, { waitMs: 0 });
    here = await home.start();
    await until(async () => (run = await there.runtime.get(run.id)).status === "waiting");
    expect(results(here.model)).toEqual([expect.stringContaining("home")]);

    await here.runtime.close();
    await postgres.sql(`UPDATE ${nodes} SET seen_at = now() - interval '2 minutes' WHERE machine = $1`, [home.name]);
    expect(await there.approve(run)).toMatchObject({
      status: "stopped",
      cause: "workspace",
      reason: expect.stringContaining(home.name),
    });

    here = await home.start();
    expect((await there.runtime.resume(run.id)).status).toBe("done");
    expect(results(here.model)).toEqual([expect.stringContaining("home")]);
    expect(there.model.requests).toEqual([]);
  });

  test.runIf(isFull)(
    "another machine refuses the diff, an artifact and the pruning, and has the undo made at home",
    async () => {
      const { store, home, away } = cluster({ use: ["files", "shell"] });
      const here = await home.start();
      const make = ["shell", { command: "echo made > out.txt" }];
      const [run, own] = [await here.run([make]), await here.run([WRITE], { workspace: true })];
      const [first] = await eventsOf(here.runtime, "call.recorded", run.id);
      expect(first.fact.key).toBe("workspace.used");
      const there = await away.start();

      for (const [{ runtime }, { builtins }, status, text] of [
        [there, away, 409, `on the machine ${home.name}`],
        [here, home, 200, "made"],
      ]) {
        const { fetch: ask } = await serverOn(runtime, builtins);
        for (const path of ["diff", "artifacts/out.txt"]) {
          const response = await ask(`/v1/runs/${run.id}/${path}`);
          expect([response.status, await response.text()]).toEqual([status, expect.stringContaining(text)]);
        }
      }

      away.write("out.txt", "made\n");
      expect((await there.runtime.undo(run.id)).undo.reversed).toHaveLength(1);
      expect([existsSync(home.at("out.txt")), existsSync(away.at("out.txt"))]).toEqual([false, true]);

      const kept = [{ id: own.id, reason: expect.stringContaining(home.name) }];
      expect(await there.runtime.audit.prune({ olderThanMs: 0 })).toEqual({ removed: [run.id], kept });
      const abandoning = { olderThanMs: 0, dryRun: true, abandonWorkspaces: true };
      expect((await there.runtime.audit.prune(abandoning)).removed).toEqual([own.id]);
      const { root } = (await usesOf(here.runtime, own.id)).at(-1).fact.value;
      await using looker = await createRuntime({ store, stateDir: home.stateDir });
      expect((await looker.audit.prune({ olderThanMs: 0 })).removed).toEqual([own.id]);
      expect(existsSync(root)).toBe(false);
    },
  );

  test("a run that no worker may take is not carried on by a command on another machine", async () => {
    const { home, away } = cluster();
    const asCommand = { pools: null, source: { builtins: ["files"] } };
    const [here, there] = [await home.start(asCommand), await away.start(asCommand)];
    const run = await here.run([READ, PAUSE, READ]);
    expect(await there.approve(run)).toMatchObject({ status: "stopped", reason: expect.stringContaining(home.name) });
    expect((await here.runtime.resume(run.id)).status).toBe("done");
    expect(there.model.requests).toEqual([]);
  });

  const FOLDERS = {
    root: { steps: [READ, PAUSE, WRITE] },
    "named workspace": { steps: [READ, PAUSE, WRITE], options: { workspace: true } },
    worktree: { steps: [READ, PAUSE, WRITE], builtins: { worktree: true } },
    "child's copy": { steps: [["child", { steps: [WRITE, PAUSE, READ] }]] },
    "child's copy, before its merge": { steps: [["child", { steps: [WRITE, PAUSE] }]], isMerge: true },
  };
  const cases = Object.entries(FOLDERS).flatMap(([name, folder]) => [
    { name, fate: "new and empty", lose: replaceWithEmpty, ...folder },
    { name, fate: "gone", lose: (root) => rmSync(root, { recursive: true }), ...folder },
  ]);
  let shared;

  test.each(isFull ? cases : cases.slice(0, 2))(
    "a $name that is $fate is reported",
    async ({ steps, options, builtins, lose, isMerge }) => {
      const home = machine((shared ??= postgres.newStore()), "home", builtins);
      if (builtins) home.commit();
      const { runtime, run, approve } = await home.start({ pools: null });
      const waiting = await run(steps, options);
      const { root } = (await usesOf(runtime, waiting.id)).at(-1).fact.value;
      lose(builtins ? join(root, "..") : root);

      const { status } = await approve(waiting);
      const outcomes = (await eventsOf(runtime, "call.finished", waiting.id)).map(({ outcome }) => outcome.message);
      expect(outcomes).toContainEqual(expect.stringMatching(/workspace is lost|is gone, with what was done/));
      expect(isMerge || status === "failed").toBe(true);
      expect(existsSync(join(root, "out.txt"))).toBe(false);
      expect(root === home.root || existsSync(home.at("who.txt"))).toBe(true);
    },
  );

  test("a run goes on in a root that was restored, or that someone has only cleared out", async () => {
    const home = machine((shared ??= postgres.newStore()), "home");
    const { runtime, run, approve } = await home.start({ pools: null });
    let waiting = await run([READ, PAUSE, WRITE, PAUSE, READ, READ]);
    rmSync(home.at("who.txt"));
    waiting = await approve(waiting);
    expect(home.read("out.txt")).toBe("made");

    replaceWithEmpty(home.root);
    expect((await approve(waiting)).status).toBe("failed");
    home.write("who.txt", "restored");
    expect((await runtime.resume(waiting.id)).status).toBe("done");
  });
});

/** The runtime is already a worker, so the server is only asked, and never started. */
async function serverOn(runtime, builtins) {
  const { token } = await runtime.keys.create({ principal: "dana", roles: ["admin"] });
  const server = createServer({ runtime, builtins, log: () => {} });
  const headers = { authorization: `Bearer ${token}`, host: "localhost" };
  return { fetch: (path) => server.fetch(new Request(`http://localhost${path}`, { headers })) };
}
