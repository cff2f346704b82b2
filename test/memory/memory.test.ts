import { readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { folderName } from "../../src/tools/folder-names.ts";
import { forget, memoryWith, read, save, search, versionIn } from "./support.ts";

const has = (text) => expect.stringContaining(text);

test("a note is a private Markdown file, saved with no prompt, and a later run finds it", async () => {
  const memory = memoryWith();
  const first = await memory.run([search(), save("deploys", "We deploy on Tuesdays."), save("pets", "A cat.")]);
  expect(first.run.status).toBe("done");
  expect(first.results[0]).toBe("The memory is empty.");
  expect(new Set(first.model.requests.map(({ instructions }) => instructions)).size).toBe(1);
  expect(readFileSync(memory.path("deploys.md"), "utf8")).toBe("We deploy on Tuesdays.\n");
  expect(statSync(memory.path("deploys.md")).mode & 0o777).toBe(0o600);
  expect(readdirSync(join(memory.workspace, ".fairlead")).toSorted()).toEqual([".gitignore", "memory"]);

  const { results } = await memory.run([search("when is deploying"), search("dog"), forget("Pets.md"), read("pets")]);
  expect(results).toEqual([
    expect.stringMatching(/^\[Note `deploys`, version \w+\]\nWe deploy on Tuesdays\.$/),
    "Nothing matches. The memory has 2 notes:\n- deploys: We deploy on Tuesdays.\n- pets: A cat.",
    "Forgot `pets`.",
    has("There is no note `pets`"),
  ]);
});

test("each agent and principal has its own notes", async () => {
  const memory = memoryWith();
  const ann = { principal: { id: "ann" } };
  await memory.run([save("tea", "Green.")], ann);
  const others = [{}, { principal: { id: "Ann" } }, { principal: { id: "x/../ann" } }, { ...ann, name: "other" }];
  for (const other of others)
    expect((await memory.run([search("tea")], other)).results).toEqual(["The memory is empty."]);
  expect((await memory.run([read("tea")], ann)).results).toEqual([has("Green.")]);
  expect((await memory.run([read("../ann/tea")])).results).toEqual([has("There is no note")]);
});

test("any text gives a safe folder name, which no other text gives on any disk", async () => {
  const pieces = fc.constantFrom(
    "a",
    "A",
    ".",
    "/",
    "\\",
    " ",
    "+",
    "con",
    "_local",
    "é",
    "e\u0301",
    "\ud800",
    "\ud801",
    "\0",
  );
  const texts = fc.oneof(fc.string({ unit: pieces, maxLength: 4 }), fc.string({ unit: "binary", maxLength: 400 }));
  const property = fc.property(fc.uniqueArray(texts, { minLength: 20 }), (all) => {
    const names = [...all, ...all.map(folderName)]
      .filter((text, index, list) => list.indexOf(text) === index)
      .map(folderName);
    for (const name of names) expect(name).toMatch(/^(?!con(\.|$))[a-z0-9+][a-z0-9@._+-]{0,70}(?<!\.)$/);
    expect(new Set(names).size).toBe(names.length);
  });
  await fc.assert(property, { seed: 5, numRuns: 100 });
  expect(folderName("ann@example.com")).toBe("ann@example.com");
});

test("a note is replaced only by someone who has seen it as it is", async () => {
  const memory = memoryWith({ "Team Notes.md": "One." });
  const first = await memory.run([save("team notes", "Two."), read("team notes")]);
  expect(first.results[0]).toContain("`Team Notes` exists");
  writeFileSync(memory.path("Team Notes.md"), "By hand.");
  const second = await memory.run([save("team notes", "Two.", versionIn(first.results[1])), read("team notes")]);
  expect(second.results).toEqual([has("has changed since"), has("By hand.")]);
  await memory.run([save("team notes", "Two.", versionIn(second.results[1]))]);
  expect(readFileSync(memory.path("Team Notes.md"), "utf8")).toBe("Two.\n");
});

test("notes by hand are read however they were saved, and one that cannot be read is named", async () => {
  const memory = memoryWith({
    "a.MD": Buffer.from("\uFEFFCafé\r\nopens early", "utf16le"),
    "b.md": Buffer.from("Café shuts late", "latin1"),
    "long.md": `${"Filler of no use.\n".repeat(500)}The café has a cellar.\n`,
    "huge.md": "x".repeat(300_000),
    "other.txt": "café",
  });
  symlinkSync("other.txt", memory.path("link.md"));
  const [found] = (await memory.run([search("café")])).results;
  for (const part of ["Café\nopens early", "Café shuts late", "all of it.]\nThe café has a cellar."])
    expect(found).toContain(part);
  expect(found).toMatch(/`huge` cannot be read: it is over the limit.*\n\n.*`link` cannot be read: it is a link/);
});

test.each([
  ["a known secret", save("key", "It is hunter2-hunter2."), "credential"],
  ["a known secret in base64", save("key", btoa("hunter2-hunter2")), "credential"],
  ["a known secret as the name", save("hunter2-hunter2", "Key."), "credential"],
  ["what looks like a token", save("key", `ghp_${"a1".repeat(18)}`), "credential"],
  ["a path", save("../up", "Text."), "cannot name a file"],
  ["a device's name", save("NUL", "Text."), "cannot name a file"],
  ["a long name", save("a".repeat(300), "Text."), "cannot name a file"],
  ["nothing", save("a", " \n"), "not empty"],
  ["too much", save("a", "x".repeat(16_001)), "16000"],
])("%s is not saved", async (_, call, reason) => {
  const memory = memoryWith();
  expect((await memory.run([call], { runtime: { secrets: ["hunter2-hunter2"] } })).results).toEqual([has(reason)]);
  expect(readdirSync(memory.workspace)).toEqual([]);
});

test("a full memory takes no new note, and is listed in part", async () => {
  const memory = memoryWith(Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [`n${index}.md`, "Text."])));
  const { results } = await memory.run([save("more", "Text."), search(), forget("n1"), save("more", "Text.")]);
  expect(results).toEqual([has("full, at 1,000 notes"), has("and 900 more"), has("Forgot"), has("Saved")]);
});

test("a folder that cannot be written is a plain failure", async () => {
  const memory = memoryWith({}, { memory: { folder: join(import.meta.filename, "memory") } });
  const { run, results } = await memory.run([save("a", "Text.")]);
  expect(results).toEqual([has("not a directory")]);
  expect(run.unsettled).toEqual([]);
});
