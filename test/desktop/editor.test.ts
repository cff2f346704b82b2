import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { example } from "../support/examples.ts";
import { isFull } from "../support/mode.ts";
import { project } from "../workspace/support.ts";
import { ALLOW, hasDesktop, probing, turn } from "./support.ts";

const between = (min, max) => fc.integer({ min, max }).map((point) => String.fromCodePoint(point));
/** ASCII, accents in both cases, Greek, Cyrillic, CJK and emoji. */
const character = fc.oneof(
  between(0x20, 0x7e),
  between(0xc0, 0x17f),
  between(0x3b1, 0x3c9),
  between(0x410, 0x44f),
  between(0x4e00, 0x9fa5),
  between(0x1f600, 0x1f64f),
  { arbitrary: fc.constant("\n"), weight: 1 },
);

async function savedAfterTyping(texts) {
  const place = project({ "notes.txt": "" });
  const typing = texts.map((text) => ["type", { text }]);
  const made = await probing([turn(...typing, ["key", { keys: "ctrl+s" }], ["wait", { seconds: 0.5 }])], {
    place,
    desktop: { command: ["l3afpad", "--codeset=UTF-8", "notes.txt"] },
    ...ALLOW,
  });
  await made.start();
  return readFileSync(place.at("notes.txt"), "utf8");
}

describe.runIf(hasDesktop)("a real editor", () => {
  test("saves the example's notes through its dialog, and the file can be undone", async () => {
    const notes = example("desktop-notes");
    expect(await notes.json(0, "run", "Write down the mooring notes")).toMatchObject({
      text: "The notes are in mooring.txt.",
      artifacts: [{ path: "mooring.txt" }],
      unsettled: [],
    });
    expect(notes.read("mooring.txt")).toBe("Île d'Yeu, quai É: 12 € à régler\n横浜港 7番バース ⚓🙂\n");
    if (!isFull) return;
    expect((await notes.run("diff", "last")).stdout).toContain("+横浜港 7番バース ⚓🙂");
    const { undo } = await notes.json(0, "undo", "last");
    expect(undo.reversed).toHaveLength(1);
    expect(new Set(undo.notReversed.map(({ reason }) => reason))).toEqual(
      new Set(["It changed no file, and what else it did cannot be reversed."]),
    );
    expect(notes.has("mooring.txt")).toBe(false);
  });

  test.runIf(isFull).each([1, 2, 3, 4, 5])(
    "gets every one of 1,500 mixed characters on a busy machine (seed %i)",
    async (seed) => {
      for (let count = 0; count < 2; count++) {
        const busy = spawn("timeout", ["120", "sh", "-c", "while :; do :; done"], { stdio: "ignore" });
        onTestFinished(() => void busy.kill());
      }
      const text = fc.string({ unit: character, minLength: 500, maxLength: 500 });
      const texts = await fc.sample(text, { seed, numRuns: 3, unbiased: true });
      expect(await savedAfterTyping(texts)).toBe(texts.join(""));
    },
    120_000,
  );
});
