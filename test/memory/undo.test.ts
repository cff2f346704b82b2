import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { versionOf } from "../../src/tools/memory/notes.ts";
import { eventsOf } from "../support/runs.ts";
import { forget, memoryWith, save } from "./support.ts";

const leftovers = async (runtime) =>
  (await eventsOf(runtime, "call.recorded")).flatMap(({ fact }) => fact.reason ?? []);

test("an undo takes back what was saved, replaced and forgotten, to the byte", async () => {
  const byHand = "\uFEFFOne\r\n\r\n";
  const memory = memoryWith({ "a.md": byHand, "b.md": "Kept." });
  const { runtime, run } = await memory.run([
    save("a", "Two", versionOf(byHand)),
    save("a", "Three", versionOf("Two\n")),
    save("a", "Three"),
    forget("b"),
    save("c", "New"),
  ]);
  expect(readFileSync(memory.path("a.md"), "utf8")).toBe("Three\n");
  expect((await runtime.undo(run.id)).status).toBe("done");
  expect(readFileSync(memory.path("a.md"), "utf8")).toBe(byHand);
  expect(readFileSync(memory.path("b.md"), "utf8")).toBe("Kept.");
  expect(existsSync(memory.path("c.md"))).toBe(false);
  expect(await leftovers(runtime)).toEqual([]);
});

test("an undo leaves a later edit alone, and says so", async () => {
  const memory = memoryWith();
  const { runtime, run } = await memory.run([save("a", "One")]);
  writeFileSync(memory.path("a.md"), "By hand.");
  await runtime.undo(run.id);
  expect(readFileSync(memory.path("a.md"), "utf8")).toBe("By hand.");
  expect(await leftovers(runtime)).toEqual([expect.stringContaining("a.md has changed since")]);
});

test("a secret that a person wrote in a note stays out of the journal", async () => {
  const memory = memoryWith({ "a.md": "Key: hunter2-hunter2" });
  const { runtime, run } = await memory.run([forget("a")], { runtime: { secrets: ["hunter2-hunter2"] } });
  await runtime.undo(run.id);
  expect(JSON.stringify(await runtime.audit.events(run.id))).not.toContain("hunter2");
  expect(readFileSync(memory.path("a.md"), "utf8")).toBe("Key: [redacted]");
  expect(await leftovers(runtime)).toEqual([expect.stringContaining("with no secrets")]);
});
