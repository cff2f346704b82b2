import { randomBytes } from "node:crypto";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ToolError } from "../../src/core/errors.ts";
import { ReplyReader } from "../../src/tools/desktop/channel.ts";
import { judge } from "../../src/tools/desktop/judge.ts";
import { Keymap, MAX_BOUND_AT_ONCE, spell } from "../../src/tools/desktop/keymap.ts";
import { KEY, keysOfText, parseChords } from "../../src/tools/desktop/keys.ts";
import { isAlike, Likeness } from "../../src/tools/desktop/likeness.ts";
import { checkDesktopOptions } from "../../src/tools/desktop/options.ts";
import { planOf } from "../../src/tools/desktop/plan.ts";
import { toPng } from "../../src/tools/desktop/png.ts";
import { contains, Scale } from "../../src/tools/desktop/scale.ts";
import { Windows } from "../../src/tools/desktop/windows.ts";
import { readXwd } from "../../src/tools/desktop/xwd.ts";
import { isFull } from "../support/mode.ts";
import { readPng } from "./support.ts";

const check = (property) => fc.assert(property, { seed: 20_261_225, numRuns: isFull ? 2000 : 100 });
const side = (min, max) => fc.integer({ min, max });
const SCALE = new Scale({ width: 1280, height: 800 });

/** What `work` gives, or nothing if it refuses. Any other error fails the test. */
function unlessRefused(work) {
  try {
    return work();
  } catch (error) {
    if (error instanceof ToolError) return undefined;
    throw error;
  }
}

describe("frames", () => {
  const raster = fc.record({ width: side(1, 9), height: side(1, 9) }).chain((size) => {
    const length = size.width * size.height * 3;
    return fc.uint8Array({ minLength: length, maxLength: length }).map((pixels) => ({ ...size, pixels }));
  });

  function xwdOf({ width, height, pixels }, { order = 0, name = 0, colours = 0 } = {}) {
    const head = Buffer.alloc(100 + name + colours * 12);
    const words = {
      0: 100 + name,
      1: 7,
      2: 2,
      3: 24,
      4: width,
      5: height,
      7: order,
      11: 32,
      12: width * 4,
      19: colours,
    };
    for (const [index, value] of Object.entries(words)) head.writeUInt32BE(value, Number(index) * 4);
    const body = Buffer.alloc(width * height * 4);
    for (let pixel = 0; pixel < width * height; pixel++)
      body[order ? "writeUInt32BE" : "writeUInt32LE"](Buffer.from(pixels).readUIntBE(pixel * 3, 3), pixel * 4);
    return Buffer.concat([head, body]);
  }

  test("are read in either byte order", async () => {
    const layout = fc.record({ order: side(0, 1), name: side(0, 60), colours: side(0, 256) });
    await check(
      fc.property(raster, layout, (image, how) => {
        expect(readXwd(xwdOf(image, how), image)).toEqual(image);
      }),
    );
  });

  test("with a forged header are refused or read at the screen's size, and cut short are refused", async () => {
    await check(
      fc.property(raster, side(0, 24), side(0, 2 ** 32 - 1), fc.nat(), (image, field, value, cut) => {
        const file = xwdOf(image);
        expect(() => readXwd(file.subarray(0, cut % file.length), image)).toThrow("is not an image of");
        file.writeUInt32BE(value, field * 4);
        const read = unlessRefused(() => readXwd(file, image)) ?? image;
        expect([read.width, read.height, read.pixels.length]).toEqual([image.width, image.height, image.pixels.length]);
      }),
    );
  });

  test.runIf(isFull)("of noise still make a PNG that a provider takes", async () => {
    const png = await toPng({ width: 2000, height: 2000, pixels: randomBytes(12_000_000) });
    expect(png.data.length).toBeLessThan(5_000_000);
    expect(readPng(png)).toMatchObject({ width: 2000, height: 2000 });
  });
});

describe("replies", () => {
  test("are the same however the pipe cuts them", async () => {
    const reply = fc.record({ status: side(0, 255), body: fc.uint8Array().map((bytes) => Buffer.from(bytes)) });
    await check(
      fc.property(fc.array(reply), side(1, 30), (replies, size) => {
        const sent = Buffer.concat(
          replies.flatMap(({ status, body }) => [Buffer.from(`${status} ${body.length}\n`), body]),
        );
        const [reader, read] = [new ReplyReader(1000), []];
        for (let at = 0; at < sent.length; at += size) read.push(...reader.read(sent.subarray(at, at + size)));
        expect(read).toEqual(replies);
      }),
    );
  });

  test.each(["0 1001\n", "0 -1\n", "hello\n", "1".repeat(40)])("refuse %j", (sent) => {
    expect(() => [...new ReplyReader(1000).read(Buffer.from(sent))]).toThrow("no reply");
  });
});

describe("coordinates", () => {
  test("come back from any screen as they went, and a region holds its points", async () => {
    await check(
      fc.property(side(200, 4096), side(200, 4096), fc.nat(), fc.nat(), (width, height, across, down) => {
        const scale = new Scale({ width, height });
        const { shot } = scale;
        expect(Math.max(shot.width, shot.height)).toBe(Math.min(2000, Math.max(width, height)));
        const [x, y] = [across % shot.width, down % shot.height];
        const real = scale.toScreen({ x, y });
        expect(contains({ x: 0, y: 0, width, height }, real)).toBe(true);
        expect(scale.toShot(real)).toEqual({ x, y });
        expect(contains(scale.regionToScreen([x, y, x + 1, y + 1]), real)).toBe(true);
        expect(() => scale.toScreen({ x, y: shot.height })).toThrow("off the screen");
      }),
    );
  });
});

describe("keys", () => {
  test.each([
    ["Return", "ENTER enter Enter", [0xff0d]],
    ["Left", "ARROWLEFT ArrowLeft left", [0xff51]],
    ["Page_Down", "PAGEDOWN PageDown Next page_down", [0xff56]],
    ["ctrl+s", "CTRL+S Control+s Control_L+KeyS", [0xffe3, 0x73]],
    ["ctrl+plus", "ctrl++", [0xffe3, 0x2b]],
    ["super+shift+F12", "META+SHIFT+f12 cmd+Shift_L+F12", [0xffeb, 0xffe1, 0xffc9]],
    ["KP_7", "Numpad7", [0xffb7]],
  ])("%s is also spelt %s", (name, others, chord) => {
    expect(parseChords(`${name} ${others}`)).toEqual([name, ...others.split(" ")].map(() => chord));
  });

  test("are numbers or a refusal, whatever was written", async () => {
    const pieces = fc.constantFrom("ctrl", "+", " ", "a", "exec", "-", "_", "constructor", "\0", "\ud800", "é", "F1");
    await check(
      fc.property(fc.oneof(fc.string({ unit: pieces }), fc.string({ unit: "binary" })), (keys) => {
        const chords = unlessRefused(() => parseChords(keys)) ?? [[1]];
        for (const chord of chords) expect(chord.map(spell).join("+")).toMatch(/^0x[\da-f]+(\+0x[\da-f]+)*$/);
      }),
    );
  });

  test("that were just typed keep their place while the next ones get theirs", async () => {
    const batch = fc.array(side(0x4e00, 0x4fff), { maxLength: MAX_BOUND_AT_ONCE, size: "max" });
    const placeOf = (map, key) => {
      const at = map.indexOf(spell(key));
      return at < 0 ? undefined : `${map.substr(map.lastIndexOf("<I", at), 6)} ${map[at - 1]}`;
    };
    await check(
      fc.property(fc.array(batch, { minLength: 8 }), (batches) => {
        const keymap = new Keymap();
        let last = { keys: [], places: [] };
        for (const points of batches) {
          const keys = keysOfText(String.fromCodePoint(...points));
          keymap.bind(keys);
          const map = keymap.toString();
          expect(last.keys.map((key) => placeOf(map, key))).toEqual(last.places);
          last = { keys, places: keys.map((key) => placeOf(map, key)) };
          expect(last.places).not.toContain(undefined);
        }
      }),
    );
  });
});

describe("steps", () => {
  const keys = (names) => names.split(",").map((each) => ({ action: "key", keys: each }));
  const type = (input) => ({ action: "type", ...input });
  const table = {
    read: [...keys("Tab,shift+Tab,Escape,ctrl+shift+End,Up PageDown"), { action: "scroll", dy: 1 }, { action: "wait" }],
    local: [...keys("a,shift+a,BackSpace,Left é"), type({ text: "Déjà vu\t日本", clear: true })],
    write: [
      ...keys("Enter,KP_Enter,space,Delete,F5,ctrl+s,alt+Left,ctrl+Tab,shift+Insert,Left a Return"),
      { action: "key", keys: "ctrl s", state: "down" },
      { action: "key", keys: "ctrl s", holdSeconds: 1 },
      ...[{ text: "a\r" }, { text: " " }, { text: "a", submit: true }, { text: "a", x: 1, y: 1 }].map(type),
    ],
  };
  test.each(Object.entries(table))("that are %s", (effect, steps) => {
    expect(steps.filter((step) => judge(step, planOf(step, SCALE), []).effect !== effect)).toEqual([]);
  });

  test("count the keys that are held", () => {
    const step = type({ text: "s" });
    const effectWith = (held) => judge(step, planOf(step, SCALE), [held]).effect;
    expect([KEY.shift, KEY.ctrl].map(effectWith)).toEqual(["local", "write"]);
  });

  test.each([
    [{ action: "click", x: 1 }, "both `x` and `y`"],
    [{ action: "click", modifiers: "Enter" }, "only ctrl, shift, alt and super"],
    [{ action: "drag", path: [{ x: 1, y: 1 }, {}] }, "Each spot"],
    [{ action: "screenshot", region: [5, 5, 5, 9] }, "not empty"],
    [{ action: "scroll" }, "`dx` or `dy`"],
    [{ action: "key", keys: "Escap" }, "`escape`"],
    [{ action: "key", keys: "a", repeat: 2, state: "down" }, "only one of"],
    [type({ text: "a\u001B" }), "U+001b cannot be typed"],
  ])("%j is refused", (step, message) => {
    expect(() => planOf(step, SCALE)).toThrow(message);
  });
});

describe("a target", () => {
  function withBoxes(...boxes) {
    const pixels = new Uint8Array(40 * 20 * 3);
    for (const [x, y, width, height] of boxes)
      for (let row = y; row < y + height; row++) pixels.fill(255, (row * 40 + x) * 3, (row * 40 + x + width) * 3);
    return { width: 40, height: 20, pixels };
  }

  test("is alike with a caret, and not with a dot, a dash or a caret that moved", () => {
    expect(isAlike(withBoxes(), withBoxes([5, 2, 2, 14]))).toBe(true);
    expect(isAlike(withBoxes(), withBoxes([5, 14, 2, 2]))).toBe(false);
    expect(isAlike(withBoxes(), withBoxes([5, 8, 6, 1]))).toBe(false);
    expect(isAlike(withBoxes([5, 2, 1, 14]), withBoxes([15, 2, 1, 14]))).toBe(false);
  });

  test("holds once a block cursor has blinked back", async () => {
    const phases = [withBoxes(), withBoxes([5, 2, 8, 14])];
    expect(await new Likeness([phases[1]]).holds(async () => [phases.shift()], AbortSignal.timeout(5000))).toBe(true);
    expect(phases).toEqual([]);
  });
});

test("the focus follows new windows, clicks and the application's own choice", () => {
  const windows = new Windows();
  const lines = { 7: "window 7 0 0 500 500 Main", 8: "window 8 400 400 300 300 Tools" };
  const after = (focus, ...ids) => {
    windows.update([`focus ${focus}`, "window 2 0 0 999 999 ", ...ids.map((id) => lines[id])].join("\n"));
    return windows.takeUnfocused()?.title;
  };
  expect([after(1, 7), after(7, 7), after(7, 7, 8), after(8, 7, 8)]).toEqual(["Main", undefined, "Tools", undefined]);
  windows.choose({ x: 10, y: 10 });
  expect(after(8, 7, 8)).toBe("Main");
  expect([after(99, 7, 8), after(8, 7, 8), windows.active.title]).toEqual([undefined, undefined, "Tools"]);
  expect(after(2, 7)).toBe("Main");
});

test.each([
  [{ command: "xedit" }, "must list the application"],
  [{ command: ["a"], scren: {} }, "`screen`"],
  [{ command: ["a"], screen: { width: 5000, height: 800 } }, "from 200 to 4096"],
  [{ command: ["a"], env: { DISPLAY: ":0" } }, "a display of its own"],
])("the options %j are refused", (options, message) => {
  expect(() => checkDesktopOptions(options)).toThrow(message);
});
