import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, truncateSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { builtinTools } from "../../src/index.ts";
import { Ledger } from "../../src/tools/provenance/ledger.ts";
import { diffOf } from "../../src/tools/workspace/inspect.ts";
import { openArtifact } from "../../src/tools/workspace/open-artifact.ts";
import { canConfine } from "../shell/support.ts";
import { calls, open, results, spy, tempStore } from "../support/runs.ts";
import { project } from "./support.ts";

const ann = { id: "ann" };

/** `act` makes one call, as a run of its own. */
async function served(files = {}, { builtins = {}, place = project(files), turns = [], more = {}, ...options } = {}) {
  const own = builtinTools({
    use: ["files", "shell", "memory"],
    workspace: place.root,
    stateDir: place.at(".fairlead"),
    ...builtins,
  });
  const opened = await open(turns, { tools: [own, more], ...options });
  async function act(workspace, tool, input, principal = ann) {
    const run = await opened.runtime.call("desk", tool, input, { workspace, principal });
    const events = await opened.runtime.audit.events(run.id);
    const outcome = events.findLast(({ type }) => type === "call.finished")?.outcome;
    return { run, events, said: outcome?.message ?? outcome?.text ?? outcome?.output };
  }
  const folderOf = (name) => place.at(`.fairlead/workspaces/ann/${name.toLowerCase()}/files`);
  return { ...place, ...opened, act, folderOf };
}

test("a workspace is made on first use, as the project stands, without what is hidden or ignored", async () => {
  const files = { "a.txt": "a", "sub/b.txt": "b", ".env": "K=1", "sub/.env.local": "K=2", "keys/k": "k", "out/x": "x" };
  const { act, at, write, commit, folderOf } = await served(
    { ...files, ".gitignore": "out\n" },
    { builtins: { hidden: ["keys"], worktree: true }, more: { look: spy({ effect: "read" }) } },
  );
  commit();
  write("a.txt", "not committed");
  symlinkSync("a.txt", at("link"));
  await act(true, "look", {});
  expect(existsSync(at(".fairlead"))).toBe(false);

  expect((await act("w", "read_file", { path: "link" })).said).toContain("not committed");
  expect(readdirSync(folderOf("w"), { recursive: true }).map(String).toSorted()).toEqual([
    ".gitignore",
    "a.txt",
    "link",
    "sub",
    "sub/b.txt",
  ]);
});

test("what is hidden from copies is neither copied nor previewed, and other runs still read it", async () => {
  const { act, folderOf } = await served(
    { "a.txt": "a", "rules.json": "secret rule" },
    { builtins: { hiddenFromCopies: ["rules.json"] } },
  );
  const edit = await act("w", "write_file", { path: "rules.json", content: "x" });
  const read = await act("w", "read_file", { path: "rules.json" });
  expect([edit.run.status, read.run.status]).toEqual(["failed", "failed"]);
  expect(JSON.stringify([edit, read])).not.toContain("secret rule");
  expect(readdirSync(folderOf("w"))).toEqual(["a.txt"]);
  expect((await act(undefined, "read_file", { path: "rules.json" })).said).toContain("secret rule");
});

test("an undone call's files are no longer artifacts", async () => {
  const { act, runtime } = await served({ "a.txt": "a" });
  const { run } = await act("w", "write_file", { path: "new.txt", content: "x" });
  expect(run.artifacts).toEqual([{ path: "new.txt", bytes: 1 }]);
  expect((await runtime.undo(run.id)).artifacts).toBeUndefined();
});

test("runs share files only under one name and one principal, whatever the name's text", async () => {
  const { act, read, at, folderOf } = await served({ "a.txt": "start" });
  const names = ["w", "W", "../..", "a\0b", "x".repeat(5000)];
  await Promise.all(names.map((name, index) => act(name, "write_file", { path: "a.txt", content: `mine ${index}` })));
  for (const [index, name] of names.entries())
    expect((await act(name, "read_file", { path: "a.txt" })).said).toContain(`mine ${index}`);
  expect(readdirSync(at(".fairlead/workspaces/ann"))).toHaveLength(names.length);
  expect((await act("w", "read_file", { path: "a.txt" }, { id: "bob" })).said).toContain("start");
  expect((await act("W", "read_file", { path: join(folderOf("w"), "a.txt") })).said).toContain("outside the workspace");
  expect(read("a.txt")).toBe("start");
});

test("two runtimes that first use a name at once get one whole copy", async () => {
  const first = await served({ "a.txt": "start" });
  const second = await served({}, { place: first });
  const reads = [first, second, first, second].map(({ act }) => act("w", "read_file", { path: "a.txt" }));
  for (const { said } of await Promise.all(reads)) expect(said).toContain("start");
});

test("a run goes on in its workspace in another process, and can be compared and undone there", async () => {
  const options = { store: tempStore(), policy: { ask: ["edit_file"] } };
  const script = [
    calls(["write_file", { path: "new.txt", content: "one\n" }]),
    calls(["edit_file", { path: "new.txt", oldText: "one", newText: "two" }]),
    "Done",
  ];
  const turns = ({ step }) => script[step];
  const first = await served({ "a.txt": "a" }, { ...options, turns });
  const { id, waits } = await first.start({ workspace: true, principal: ann });
  expect(waits[0].preview).toContain("+two");
  await first.runtime.close();

  const { runtime, at, folderOf } = await served({}, { ...options, turns, place: first });
  expect(await runtime.approve(waits[0].id)).toMatchObject({ status: "done", artifacts: [{ path: "new.txt" }] });
  const checkpoints = (await runtime.audit.events(id)).flatMap(({ fact, call }) =>
    fact?.type === "checkpoint" ? { ...fact, call } : [],
  );
  expect((await diffOf({ root: at("."), stateDir: at(".fairlead") }, checkpoints)).patch).toContain("+two");
  await runtime.undo(id);
  expect(readdirSync(folderOf(id))).toEqual(["a.txt"]);
});

test("a lost workspace is reported, and not made again", async () => {
  const turns = [calls(["write_file", { path: "n", content: "n" }]), calls(["delete_file", { path: "n" }]), "Done"];
  const { act, at, start, runtime } = await served({}, { turns, policy: { ask: ["delete_file"] } });
  await act("w", "write_file", { path: "n", content: "n" });
  const { waits } = await start({ workspace: true, principal: ann });
  rmSync(at(".fairlead/workspaces"), { recursive: true });

  const { said } = await act("w", "write_file", { path: "m", content: "m" });
  expect(said).toContain("is gone");
  expect(existsSync(at(".fairlead/workspaces"))).toBe(false);
  rmSync(/remove (\S+) to start again/.exec(said)[1]);
  expect((await act("w", "list_files", {})).run.status).toBe("done");

  rmSync(at(".fairlead"), { recursive: true });
  expect(await runtime.approve(waits[0].id)).toMatchObject({
    status: "failed",
    reason: expect.stringContaining("is gone"),
  });
});

test("a project over the limit is refused before anything is copied", async () => {
  const { act, at } = await served({ big: "" });
  truncateSync(at("big"), 501 * 2 ** 20);
  expect((await act(true, "list_files", {})).said).toContain("over the limit of 500 MB");
  expect(existsSync(at(".fairlead/workspaces"))).toBe(false);
});

test("a copy starts with the project's labels, and its own stay in it", async () => {
  const turns = [calls("fetch"), calls(["write_file", { path: "a.txt", content: "outside" }]), "Done"];
  const { act, at, start } = await served(
    { "a.txt": "a", "old.txt": "o", "crm/c": "c" },
    { turns, builtins: { labels: { private: ["crm"] } }, more: { fetch: spy({ effect: "read" }) } },
  );
  new Ledger(at(".fairlead")).add("files", at("old.txt"), [{ kind: "untrusted", source: "mail" }]);
  await start({ workspace: "w", principal: ann });
  const sources = async (name, path) =>
    (await act(name, "read_file", { path })).events
      .flatMap(({ fact }) => fact?.labels ?? [])
      .map(({ source }) => source);

  expect(await sources("w", "a.txt")).toEqual(["fetch via files"]);
  expect(await sources("other", "a.txt")).toEqual([]);
  expect(await sources(undefined, "a.txt")).toEqual([]);
  expect(await sources("other", "old.txt")).toEqual(["mail via files"]);
  expect(await sources("other", "crm/c")).toEqual(["crm"]);
});

test("only a recorded artifact opens, and only while it is a plain file in its place", async () => {
  const { act, folderOf, at } = await served({ "a.txt": "a", "elsewhere/r.txt": "not yours" });
  const { events } = await act("w", "write_file", { path: "out/r.txt", content: "report" });
  const { file, bytes } = await openArtifact(events, "out/r.txt");
  expect([bytes, await file.readFile("utf8")]).toEqual([6, "report"]);
  await file.close();
  for (const path of ["a.txt", "../files/out/r.txt", "out"]) expect(await openArtifact(events, path)).toBeUndefined();

  const out = join(folderOf("w"), "out");
  const swaps = [
    () => {},
    () => symlinkSync(at("elsewhere"), out),
    () => (mkdirSync(out), symlinkSync(at("elsewhere/r.txt"), join(out, "r.txt"))),
    () => (mkdirSync(out), execFileSync("mkfifo", [join(out, "r.txt")])),
  ];
  for (const swap of swaps) {
    rmSync(out, { recursive: true, force: true });
    swap();
    expect(await openArtifact(events, "out/r.txt")).toBeUndefined();
  }
});

test("notes follow the principal, not the workspace, and are in no copy", async () => {
  const place = project({ "a.txt": "a" });
  const { act } = await served({}, { place, builtins: { memory: { folder: place.at("notes") } } });
  await act(true, "save_memory", { name: "tea", text: "Ann takes oolong" });
  expect((await act(true, "search_memory", { query: "oolong" })).said).toContain("Ann takes");
  expect((await act(true, "search_memory", { query: "oolong" }, { id: "bob" })).said).not.toContain("Ann takes");
  expect((await act(true, "grep", { pattern: "oolong" }, { id: "bob" })).said).not.toContain("Ann takes");
});

test("pruning a run removes the workspace that is its own, and no shared one", async () => {
  const { act, at, runtime } = await served({ "a.txt": "a" });
  for (const name of [true, "w"]) await act(name, "write_file", { path: "n", content: "n" });
  await runtime.audit.prune({ olderThanMs: 0, dryRun: true });
  expect(readdirSync(at(".fairlead/workspaces/ann"))).toHaveLength(2);
  await runtime.audit.prune({ olderThanMs: 0 });
  expect(readdirSync(at(".fairlead/workspaces/ann"))).toEqual(["w"]);
});

describe.runIf(canConfine)("in the sandbox", () => {
  test("commands and checks run in the copy, where the config is still read-only", async () => {
    const turns = [
      calls(["shell", { command: "echo made > n.txt; echo x > fairlead.json; cat fairlead.json" }]),
      "Done",
    ];
    const { start, model, folderOf, at } = await served(
      { "fairlead.json": "{}" },
      { turns, builtins: { checks: ["test -f n.txt"] } },
    );
    const run = await start({ workspace: true, principal: ann });
    expect(run).toMatchObject({ status: "done", artifacts: [{ path: "n.txt" }], evidence: [{ passed: true }] });
    expect(results(model)[0]).toContain("Read-only file system");
    expect(readFileSync(join(folderOf(run.id), "n.txt"), "utf8")).toBe("made\n");
    expect(existsSync(at("n.txt"))).toBe(false);
  });

  test("another run's files are out of sight, also where the project lies in a folder that is shown", async () => {
    // What lies beside a folder on the PATH is shown, as /usr is, and with it /usr/src/app.
    const place = project({ "a.txt": "shown", ".env": "KEY=hush", "../../bin/x": "" }, { folder: "lib/app" });
    vi.stubEnv("PATH", [join(place.top, "bin"), process.env.PATH].join(delimiter));
    onTestFinished(() => void vi.unstubAllEnvs());
    const { act, at, folderOf } = await served({}, { place });
    await act("one", "write_file", { path: "n", content: "hush" });
    const command = `cat ${at("a.txt")} ${at(".env")} ${folderOf("one")}/n; ls ${at(".fairlead")}; touch own && echo writable`;
    const { said } = await act("two", "shell", { command });
    expect(said).toMatch(/shown[^]*writable/);
    expect(said).not.toMatch(/hush|checkpoints/);
  });

  test("a `readOnly` folder that holds the other workspaces is refused", async () => {
    const place = project({ "a.txt": "a" });
    const { act } = await served({}, { place, builtins: { sandbox: { readOnly: [place.root] } } });
    expect((await act(true, "shell", { command: "true" })).said).toContain("other runs");
  });
});
