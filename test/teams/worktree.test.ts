import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { agent, builtinTools } from "../../src/index.ts";
import { delegate } from "../../src/teams/delegate.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";
import { runDiff } from "../../src/tools/workspace/run-diff.ts";
import { hasDesktop, marked, PROBE } from "../desktop/support.ts";
import { canConfine, sleeper } from "../shell/support.ts";
import { isFull } from "../support/mode.ts";
import { calls, spy } from "../support/runs.ts";
import { project } from "../workspace/support.ts";
import { crew, shell, team, write } from "./worktree-crew.ts";

const TEXT = "one\ntwo\nthree\nfour\nfive\n";
const edit = (oldText, newText) => ["edit_file", { path: "a.txt", oldText, newText }];
const read = (path) => ["read_file", { path }];

async function working(files = {}, { place = project(files), ...options } = {}) {
  const made = await crew(place.root, options);
  const { runtime } = made;
  onTestFinished(() => runtime.close());
  const events = () => runtime.audit.events("last");
  /** What each call to the tool was told. */
  async function said(tool) {
    const all = await events();
    const ids = new Set(all.filter((each) => each.type === "call.proposed" && each.tool === tool).map((e) => e.call));
    const finished = all.filter(({ type, call }) => type === "call.finished" && ids.has(call));
    return finished.map(({ outcome }) => outcome.message ?? outcome.text ?? outcome.output);
  }
  const children = place.at(".fairlead/children");
  return {
    ...place,
    ...made,
    events,
    said,
    has: (path) => existsSync(place.at(path)),
    diff: async () => runDiff(await events(), async () => place.options),
    copies: () => (existsSync(children) ? readdirSync(children).filter((name) => name !== ".gitignore") : []),
  };
}

test("a child that only reads gets no copy, and adds no call or fact", async () => {
  const { start, merges, events, said, has } = await working({ "a.txt": TEXT });
  await start([team([read("a.txt")])]);
  expect(await said("read_file")).toEqual([expect.stringContaining("three")]);
  expect(merges).toEqual([undefined]);
  const all = await events();
  expect(all.filter(({ type }) => type === "call.proposed").map(({ tool }) => tool)).toEqual(["team", "read_file"]);
  expect(all.filter(({ type }) => type === "call.recorded")).toEqual([]);
  expect([has(".fairlead/children"), has(".fairlead/checkpoints")]).toEqual([false, false]);
});

test("children that edit different parts of a file both land, show once in the diff, and are undone from a new process", async () => {
  const options = { isLeadBare: true, lead: { policy: { default: "deny", allow: ["team", "*_file"] } } };
  const first = await working({ "a.txt": TEXT, "old.txt": "old" }, options);
  const run = await first.start([
    team([edit("one", "1"), write("new/b.txt", "b")], [edit("five", "5"), ["delete_file", { path: "old.txt" }]]),
  ]);
  expect(first.merges.map(({ merged }) => merged.map(({ path, change }) => `${change} ${path}`))).toEqual([
    ["modified a.txt", "added new/b.txt"],
    ["modified a.txt", "deleted old.txt"],
  ]);
  expect(first.read("a.txt")).toBe("1\ntwo\nthree\nfour\n5\n");
  expect(run.artifacts).toEqual([{ path: "new/b.txt", bytes: 1 }]);
  expect(first.copies()).toEqual([]);
  expect((await first.diff()).patch.match(/^diff --git \S+/gm)).toHaveLength(3);
  await first.runtime.close();

  const { runtime, has } = await working({}, { ...options, place: first });
  const { undo } = await runtime.undo(run.id);
  expect(undo).toMatchObject({ reversed: [{ tool: "merge_worktree" }, { tool: "merge_worktree" }], notReversed: [] });
  expect([first.read("a.txt"), first.read("old.txt"), has("new")]).toEqual([TEXT, "old", false]);
});

test("a child that read a file before another's merge conflicts with it, lands nothing, and is kept until pruning", async () => {
  const more = { await_merge: spy({ effect: "read", execute: () => vi.waitUntil(() => made.has("first"), 20_000) }) };
  const made = await working({ "a.txt": TEXT }, { more });
  const late = [read("a.txt"), ["await_merge", {}], write("a.txt", TEXT.replace("two", "late")), write("late", "x")];
  const run = await made.start([team([edit("two", "early"), write("first", "x")], late)]);

  const { merged, conflicts, keptAt } = made.merges[1];
  expect([merged, conflicts]).toEqual([[], [{ path: "a.txt", reason: expect.stringContaining("same lines") }]]);
  expect([made.read("a.txt"), made.has("late")]).toEqual([TEXT.replace("two", "early"), false]);
  expect(readFileSync(join(dirname(keptAt), "changes.patch"), "utf8")).toContain("-two\n+late");
  expect((await made.diff()).changes.map(({ path }) => path)).toEqual(["a.txt", "first"]);

  expect((await made.runtime.undo(run.id)).undo.reversed).toHaveLength(1);
  expect(readFileSync(join(keptAt, "a.txt"), "utf8")).toContain("late");
  await made.runtime.audit.prune({ olderThanMs: 0 });
  expect(made.copies()).toEqual([]);
});

test("work that is not accepted, or whose merge a rule denies, is kept and not merged", async () => {
  const { start, merges, has } = await working({}, { lead: { policy: { deny: ["merge_worktree"] } } });
  await start([["team", { jobs: [[write("b", "x")]], isAccepted: false }], team([write("b", "y")])]);
  expect(has("b")).toBe(false);
  expect(merges.map(({ keptAt }) => readFileSync(join(keptAt, "b"), "utf8"))).toEqual(["x", "y"]);
  expect(merges.map(({ conflicts }) => conflicts)).toEqual([
    [],
    [{ path: ".", reason: expect.stringContaining("policy denies") }],
  ]);
});

test.each([
  ["a git worktree", { worktree: true }, {}],
  ["a served run's copy", {}, { workspace: true }],
])(
  "in %s, a grandchild sees each ancestor's edits, and its own rise one merge at a time",
  async (_, builtins, asked) => {
    const { start, commit, said, diff, copies, runtime, ...place } = await working({ "a.txt": TEXT }, { builtins });
    commit();
    const child = [edit("two", "2"), team([edit("1\n2\nthree", "1\n2\n3")]), read("a.txt")];
    const run = await start([edit("one", "1"), team(child), read("a.txt")], asked);
    const hasAll = expect.stringMatching(/1\n.*2\n.*3\n/);
    expect(await said("read_file")).toEqual([hasAll, hasAll]);
    expect([place.read("a.txt"), copies()]).toEqual([TEXT, []]);
    expect((await diff()).patch).toContain("-one\n-two\n-three\n+1\n+2\n+3\n four");
    const { undo } = await runtime.undo(run.id);
    expect(undo).toMatchObject({ reversed: [{ tool: "merge_worktree" }, { tool: "edit_file" }], notReversed: [] });
  },
);

test("a child that waits goes on in its copy in another process, and a user's edit meanwhile is merged with", async () => {
  const options = { lead: { policy: { ask: ["edit_file"] } } };
  const first = await working({ "a.txt": TEXT }, options);
  const { waits } = await first.start([team([team([write("deep", "x")]), edit("one", "1")], [write("done", "x")])]);
  expect([first.has("deep"), first.has("done")]).toEqual([false, true]);
  await first.runtime.close();
  first.write("a.txt", TEXT.replace("five", "mine"));

  const { runtime, said, copies } = await working({}, { ...options, place: first });
  expect((await runtime.approve(waits[0].id)).status).toBe("done");
  expect([first.read("a.txt"), first.has("deep"), copies()]).toEqual(["1\ntwo\nthree\nfour\nmine\n", true, []]);
  expect(await said("merge_worktree")).toHaveLength(3);
});

test("labels on files carry into a child's copy, and back out", async () => {
  const more = { fetch: spy({ effect: "read" }) };
  const { start, events } = await working({ plain: "x" }, { more });
  const sources = async (steps) => {
    await start(steps);
    const facts = (await events()).flatMap(({ fact }) => (fact?.type === "labels" ? fact.labels : []));
    return facts.map(({ source }) => source);
  };
  await start([team([["fetch", {}], write("page", "x")])]);
  expect(await sources([read("page")])).toEqual(["fetch via files"]);
  expect(await sources([team([write("own", "1"), read("page")])])).toEqual(["fetch via files"]);
  expect(await sources([team([write("own", "2"), read("plain")])])).toEqual([]);
});

test("a delegate's retry goes on in the same worktree, which is merged once", async () => {
  const place = project({});
  const model = scriptedModel([calls(write("a.txt", "first")), "Done", calls(edit("first", "second")), "Again"]);
  const check = ({ text }) => text === "Again" || "Try again.";
  const tools = builtinTools({ use: ["files"], workspace: place.root, stateDir: place.options.stateDir });
  const more = { ask: delegate({ agent: agent({ name: "writer", model, tools }), check }) };
  const { start, said } = await working({}, { place, more, isLeadBare: true });
  await start([["ask", { task: "Write" }]]);
  expect([place.read("a.txt"), await said("ask")]).toEqual(["second", [expect.stringContaining("a.txt (added)")]]);
  expect(await said("merge_worktree")).toHaveLength(1);
});

describe.runIf(canConfine)("with commands", () => {
  test("a child has a shell of its own, whose jobs end before the merge, and the same paths are out of its reach", async () => {
    const files = { ".env": "K=1", "keys/k": "k", "rules.txt": "rules", ".gitignore": "deps\n", "deps/lib": "lib" };
    const builtins = { hidden: ["keys"], protected: ["rules.txt"] };
    const job = sleeper();
    const more = { count: spy({ effect: "read", execute: job.count }) };
    const { start, said, merges, root, ...place } = await working({ ...files, "deps/.env": "K=2" }, { builtins, more });
    const child = [
      shell(`echo "[$WHO]"; cat deps/lib; cat .env deps/.env keys/k ${root}/deps/lib 2>&- | wc -c; ${job.command} &`),
      shell("echo x > rules.txt; echo changed > deps/lib; echo x > run.sh; chmod +x run.sh; ln -s run.sh link"),
    ];
    await start([shell("WHO=lead"), team([...child, ["count", {}]]), ["count", {}], shell('echo "[$WHO] $PWD"')]);
    const told = await said("shell");
    expect(told[1]).toContain("[]\nlib0\n");
    expect(told[3]).toContain(`[lead] ${root}\n`);
    expect(await said("count")).toEqual([1, 0]);
    expect([place.read("rules.txt"), place.read("deps/lib")]).toEqual(["rules", "lib"]);
    expect([statSync(place.at("run.sh")).mode & 0o100, readlinkSync(place.at("link"))]).toEqual([0o100, "run.sh"]);
    expect(merges[0].ignored).toEqual(["deps"]);
  });

  test("the setup and the checks run in the child's copy, and only the parent's are the run's evidence", async () => {
    const builtins = { sandbox: { setup: { commands: ["pwd > where"] } }, checks: ["test -f made"] };
    const { start, merges, diff, has } = await working({ ".gitignore": "where\n" }, { builtins, isLeadBare: true });
    const run = await start([team([write("made", "x")])]);
    expect(merges).toEqual([{ merged: [{ path: "made", change: "added" }], conflicts: [], ignored: ["where"] }]);
    expect([has("where"), run.evidence, (await diff()).evidence]).toEqual([false, undefined, []]);
  });

  test("a change that no checkpoint can hold is a conflict, and is never taken for a deletion", async () => {
    const { start, merges, at, ...place } = await working({ grows: "small", "inner/f": "f", "a.txt": TEXT });
    execFileSync("git", ["init", "-q"], { cwd: at("inner") });
    await start([team([shell("truncate -s 21M grows; echo more >> inner/f")], [shell("cat inner/f > seen")])]);
    expect(merges[0].conflicts).toEqual([
      { path: "inner", reason: expect.stringContaining("a nested git repository") },
      { path: "grows", reason: expect.stringContaining("larger than 20 MB") },
    ]);
    expect(["grows", "inner/f", "seen"].map(place.read)).toEqual(["small", "f", "f"]);
  });

  test("a merge that is killed half way is finished by the next process, and undone whole", async () => {
    const count = isFull ? 3000 : 200;
    const place = project({ "a.txt": TEXT, swap: "file" });
    const command = `rm swap; mkdir swap; sed -i s/one/1/ a.txt; for n in $(seq ${count}); do echo $n > swap/$n; done`;
    const steps = JSON.stringify([team([shell(command)])]);
    const child = spawn(process.execPath, [join(import.meta.dirname, "worktree-crew.ts"), place.root, steps]);
    onTestFinished(() => void child.kill("SIGKILL"));
    await vi.waitUntil(() => existsSync(place.at("swap/1")), { timeout: 30_000, interval: 1 });
    child.kill("SIGKILL");
    await once(child, "exit");
    const made = () => readdirSync(place.at("swap"));
    expect(made().length).toBeLessThan(count);

    const { runtime, merges, copies, diff } = await working({}, { place });
    const run = await runtime.resume("last");
    expect([run.status, merges[0].merged.length, made().length, copies()]).toEqual(["done", count + 2, count, []]);
    expect((await diff()).changes).toHaveLength(count + 2);
    expect((await runtime.undo(run.id)).undo.notReversed).toEqual([]);
    expect([place.read("a.txt"), place.read("swap")]).toEqual([TEXT, "file"]);
  }, 60_000);
});

test.runIf(isFull && hasDesktop)(
  "a child's desktop works in its copy, and is closed before the merge",
  async () => {
    const mark = randomUUID();
    const desktop = { command: ["wish", "probe.tcl"], name: "probe", env: { PROBE_MARK: mark } };
    const more = { look: spy({ effect: "read", execute: () => [marked(mark).length > 0, made.has("events.log")] }) };
    const options = { builtins: { use: ["desktop"], desktop }, more, lead: { policy: { default: "allow" } } };
    const made = await working({ "probe.tcl": PROBE }, options);
    await made.start([
      team([
        ["desktop_type", { text: "a" }],
        ["look", {}],
      ]),
      ["look", {}],
    ]);
    expect(await made.said("look")).toEqual([
      [true, false],
      [false, true],
    ]);
  },
  60_000,
);
