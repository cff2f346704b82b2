import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { applySteps } from "../../src/tools/workspace/children/apply.ts";
import { planMerge } from "../../src/tools/workspace/children/three-way.ts";
import { Shadow } from "../../src/tools/workspace/shadow.ts";
import { snapshot } from "../../src/tools/workspace/snapshot.ts";
import { isFull } from "../support/mode.ts";
import { tempFolder } from "../support/runs.ts";

// A file is its kind, its mode, and a word for each of two parts that lie far apart.
const file = (kind, top = "a", bottom = "a", isExecutable = false) => ({ kind, top, bottom, isExecutable });
const bodyOf = ({ kind, top, bottom }) =>
  kind === "link" ? top + bottom : `${kind === "binary" ? "\0" : ""}top ${top}\n1\n2\n3\n4\nbottom ${bottom}\n`;
const shown = (files) =>
  Object.fromEntries(
    Object.entries(files).map(([path, each]) => [
      path,
      [each.kind === "link" ? "link" : each.isExecutable, bodyOf(each)],
    ]),
  );

function lay(root, files) {
  rmSync(root, { recursive: true, force: true });
  mkdirSync(root);
  for (const [name, each] of Object.entries(files)) {
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true });
    if (each.kind === "link") symlinkSync(bodyOf(each), path);
    else writeFileSync(path, bodyOf(each), { mode: each.isExecutable ? 0o755 : 0o644 });
  }
}

function onDisk(root) {
  const entries = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => !entry.isDirectory());
  return Object.fromEntries(
    entries.map((entry) => {
      const path = join(entry.parentPath, entry.name);
      const isExecutable = (lstatSync(path).mode & 0o100) > 0;
      const found = entry.isSymbolicLink() ? ["link", readlinkSync(path)] : [isExecutable, readFileSync(path, "utf8")];
      return [relative(root, path), found];
    }),
  );
}

const CONFLICT = Symbol("conflict");
const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const pick = (base, a, b) => (isSame(base, a) ? b : isSame(base, b) || isSame(a, b) ? a : CONFLICT);

/** The rule, written without git. It gives nothing for a conflict. */
function expected(base, parent, child) {
  const result = {};
  for (const path of Object.keys({ ...base, ...parent, ...child })) {
    const sides = [base[path], parent[path], child[path]];
    let merged = pick(...sides);
    if (merged === CONFLICT) {
      if (sides.some((side) => !side || side.kind === "link")) return undefined;
      const part = (of) => pick(...sides.map(of));
      const whole = part(({ kind, top, bottom }) => ({ kind, top, bottom }));
      if (whole === CONFLICT && sides.some(({ kind }) => kind === "binary")) return undefined;
      const content =
        whole === CONFLICT
          ? file(
              "text",
              part(({ top }) => top),
              part(({ bottom }) => bottom),
            )
          : whole;
      merged = { ...content, isExecutable: part(({ isExecutable }) => isExecutable) };
      if (Object.values(merged).includes(CONFLICT)) return undefined;
    }
    if (merged) result[path] = merged;
  }
  return result.x && result["x/y"] ? undefined : result;
}

async function merging(base, parent, child, readOnly = []) {
  const folder = tempFolder();
  const root = join(folder, "files");
  const shadow = new Shadow({ root, stateDir: folder });
  const boundary = { root, hidden: [], readOnly: readOnly.map((path) => join(root, path)) };
  const treeOf = async (files) => (lay(root, files), shadow.forget(root), (await snapshot(shadow, boundary)).tree);
  const trees = { base: await treeOf(base), child: await treeOf(child), current: await treeOf(parent) };
  const changes = await shadow.deltas(trees.base, trees.child);
  const plan = await planMerge(shadow, boundary, { ...trees, changes });
  return { ...plan, root, apply: () => applySteps(shadow, boundary, plan.steps) };
}

const word = fc.constantFrom("a", "b", "c");
const anyFile = fc
  .tuple(fc.constantFrom("text", "text", "text", "binary", "link"), word, word)
  .map((each) => file(...each));
const anyEdit = fc.oneof(
  { weight: 4, arbitrary: fc.record({ top: word, bottom: word, isExecutable: fc.boolean() }, { requiredKeys: [] }) },
  { weight: 1, arbitrary: fc.option(anyFile, { freq: 2 }) },
);
const anyEdits = fc.array(fc.tuple(fc.constantFrom("f", "f", "x", "x/y"), anyEdit), { minLength: 1, maxLength: 3 });

function edited(start, edits) {
  const files = { ...start };
  for (const [path, edit] of edits) {
    if (path !== "f") delete files[path === "x" ? "x/y" : "x"];
    const next = { ...(files[path] ?? file("text")), ...edit };
    files[path] = { ...next, isExecutable: next.isExecutable && next.kind !== "link" };
    if (edit === null) delete files[path];
  }
  return files;
}

test("a merge gives what the rule does or reports a conflict, and a repeat of it changes nothing", async () => {
  const seen = new Set();
  const property = fc.asyncProperty(anyEdits, anyEdits, anyEdits, async (first, own, other) => {
    const base = edited({ f: file("text") }, first);
    const [parent, child] = [edited(base, own), edited(base, other)];
    const wanted = expected(base, parent, child);
    const { conflicts, root, apply } = await merging(base, parent, child);
    seen.add(wanted === undefined);
    expect(conflicts.length > 0).toBe(wanted === undefined);
    expect(wanted ? [...(await apply()), ...(await apply())] : []).toEqual([]);
    expect(onDisk(root)).toEqual(shown(wanted ?? parent));
  });
  await fc.assert(property, { seed: 11, numRuns: isFull ? 400 : 20 });
  expect(seen.size).toBe(2);
}, 120_000);

test("a protected path is a conflict", async () => {
  const { conflicts } = await merging({}, {}, { f: file("text") }, ["f"]);
  expect(conflicts).toEqual([{ path: "f", reason: "It is a protected path." }]);
});

test("if a file changes between the plan and its turn, what was applied is taken back", async () => {
  const base = { f: file("text"), g: file("text"), x: file("link") };
  const { root, apply } = await merging(base, base, {
    f: file("text", "b"),
    g: file("text", "b"),
    "x/y": file("text"),
  });
  writeFileSync(join(root, "g"), bodyOf(file("text", "c")));
  expect(await apply()).toEqual([{ path: "g", reason: "It was changed while the merge was under way." }]);
  expect(onDisk(root)).toEqual(shown({ ...base, g: file("text", "c") }));
});
