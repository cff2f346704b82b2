import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { builtinTools } from "../../src/index.ts";
import { canConfine } from "../shell/support.ts";
import { calls } from "../support/runs.ts";
import { project } from "../workspace/support.ts";
import { desk, refusal, REST } from "./api-support.ts";

async function coder(content, { isTold = true, ...more } = {}) {
  const place = project({ "a.txt": "one\n" });
  const builtins = { use: ["files"], workspace: place.root, stateDir: place.at(".fairlead"), ...more };
  const script = [calls(["write_file", { path: "b.txt", content }]), "Done."];
  const made = await desk({ script, tools: builtinTools(builtins) }, isTold ? { builtins } : {});
  return { ...place, ...made };
}

test("a diff is of the run's own workspace, or of the project for a run that had none", async () => {
  const { ann, dana, runtime } = await coder("two\n");
  for (const { id } of [await ann.start({ prompt: "Go", ...REST }), await runtime.run("desk", "Go")])
    expect(await dana.diff(id)).toEqual({
      patch: expect.stringMatching(/^diff --git a\/b\.txt[^]*\n\+two\n$/),
      isCut: false,
      changes: [{ path: "b.txt", change: "added" }],
      evidence: [],
    });
});

test("a long patch is cut at the end of a line, by its bytes", async () => {
  const { ann } = await coder(`${"é".repeat(99)}\n`.repeat(6000));
  const { patch, isCut } = await ann.diff((await ann.start({ prompt: "Go", ...REST })).id);
  expect([isCut, patch.endsWith(`\n+${"é".repeat(99)}\n`)]).toEqual([true, true]);
  expect(Buffer.byteLength(patch)).toBeGreaterThan(999_800);
  expect(Buffer.byteLength(patch)).toBeLessThanOrEqual(1_000_000);
});

test.skipIf(!canConfine)("evidence goes stale when the workspace changes", async () => {
  const { ann, runtime } = await coder("two\n", { checks: ["test -f b.txt"] });
  const { id } = await ann.start({ prompt: "Go", ...REST });
  expect((await ann.diff(id)).evidence).toMatchObject([{ command: "test -f b.txt", passed: true, stale: false }]);
  await runtime.call("desk", "write_file", { path: "c.txt", content: "" }, { workspace: id, principal: { id: "ann" } });
  expect((await ann.diff(id)).evidence).toMatchObject([{ stale: true }]);
});

test("checkpoints that cannot be found are reported, with the cause", async () => {
  const untold = await coder("two\n", { isTold: false });
  const run = await untold.ann.start({ prompt: "Go", ...REST });
  await expect(untold.ann.diff(run.id)).rejects.toMatchObject(refusal(409, "conflict", /createServer/));

  const { ann, at } = await coder("two\n");
  const { id } = await ann.start({ prompt: "Go", ...REST });
  rmSync(at(".fairlead"), { recursive: true });
  await expect(ann.diff(id)).rejects.toMatchObject(refusal(409, "conflict", /checkpoints cannot be read/));
});
