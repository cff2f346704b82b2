import { describe, expect, test } from "vitest";
import { ToolError } from "../../src/core/errors.ts";
import { EgressPolicy } from "../../src/sandbox/egress/policy.ts";
import { Random } from "../../src/testing/simulator/random.ts";
import { Credentials } from "../../src/tools/browser/credentials.ts";
import { safeName } from "../../src/tools/browser/downloads.ts";
import { parseChords } from "../../src/tools/browser/keys.ts";
import { checkBrowserOptions } from "../../src/tools/browser/options.ts";
import { Origins, parseAddress } from "../../src/tools/browser/origins.ts";
import { linesOf, render, search, subtree } from "../../src/tools/browser/tree.ts";
import { addressesAnAction, doubtAboutButton, namesAnAction } from "../../src/tools/browser/wording.ts";

const SEEDS = Array.from({ length: 300 }, (_, seed) => seed);
const several = (random: Random, low: number, high: number, make) =>
  Array.from({ length: random.between(low, high) }, make);
const junk = (random: Random, pieces, low = 0, high = 8) =>
  several(random, low, high, () => random.pick(pieces)).join("");

function orRefusal(parse) {
  try {
    return parse();
  } catch (error) {
    if (error instanceof ToolError && error.kind === "input") return undefined;
    throw error;
  }
}

describe("keys", () => {
  const MODIFIERS = Object.entries({
    Control: ["ctrl", "Control_L", "ControlRight"],
    Alt: ["alt", "option"],
    Meta: ["cmd", "Super_R"],
  });
  const KEYS = Object.entries({
    Enter: ["enter", "Return", "KP_Enter", "NumpadEnter"],
    Space: ["space", "spacebar"],
    PageDown: ["Page_Down", "pgdn", "Next"],
    "+": ["+", "plus"],
    "=": ["=", "equal"],
    F5: ["f5"],
  });

  test("every spelling of a chord, in any case, gives the same keys", () => {
    for (const seed of SEEDS) {
      const random = new Random(seed);
      const chords = several(random, 1, 4, () => [
        ...several(random, 0, 2, () => random.pick(MODIFIERS)),
        random.pick(KEYS),
      ]);
      const spell = ([, spellings]) =>
        random.pick(spellings)[random.pick(["toUpperCase", "toLowerCase", "toString"])]();
      const written = chords.map((chord) => chord.map(spell).join("+")).join(random.pick([" ", "  "]));
      expect(parseChords(written), `seed ${seed}: ${written}`).toEqual(
        chords.map((chord) => chord.map(([key]) => key)),
      );
    }
  });

  test("any text is refused as bad input, or read as chords that read back the same", () => {
    const read = SEEDS.flatMap((seed) => {
      const written = junk(
        new Random(seed),
        ["ctrl+", "shift+", "+", " ", "\n", "A", "é", "Enter", "constructor", "_"],
        0,
        4,
      );
      const chords = orRefusal(() => parseChords(written));
      return chords ? [{ seed, chords }] : [];
    });
    expect(read.length).toBeGreaterThan(30);
    for (const { seed, chords } of read)
      expect(parseChords(chords.map((chord) => chord.join("+")).join(" ")), `seed ${seed}`).toEqual(chords);
  });
});

describe("snapshots", () => {
  function pageOf(random: Random) {
    let count = 0;
    const words = () => junk(random, ["ab", "cd", " ", "\n- ", '"', "😀", "ef"]);
    const node = (depth) => {
      const ref = `e${++count}`;
      if (random.chance(0.1))
        return { role: "cell", name: "Key p w1", ref, children: [{ role: "textbox", text: "p w1" }] };
      const children = depth < 4 && several(random, 0, 3, () => (random.chance(0.2) ? words() : node(depth + 1)));
      return { role: random.pick(["row", "button", "generic"]), name: words(), ref, children };
    };
    const nodes = several(random, 1, 3, () => node(0));
    return { lines: linesOf(nodes, { refFor: (ref) => ref, hidden: [" p  w1"], scrub: (text) => text }), count };
  }

  test("pages are bounded, and together have each element once, on one line, with no password", () => {
    for (const seed of SEEDS) {
      const { lines, count } = pageOf(new Random(seed));
      const shown = [];
      for (let offset = 0; !Number.isNaN(offset);) {
        const [page, more] = render(lines, { offset, maxLength: 300 }).split("\n[");
        expect(page.length, `seed ${seed}`).toBeLessThanOrEqual(300);
        shown.push(...page.split("\n"));
        offset = Number(/offset (\d+)/.exec(more)?.[1]);
      }
      expect(shown, `seed ${seed}`).toHaveLength(lines.length);
      expect(shown.join().match(/(?<=ref=)\w+/g), `seed ${seed}`).toEqual(
        Array.from({ length: count }, (_, n) => `e${n + 1}`),
      );
      expect(shown.join(), `seed ${seed}`).not.toContain("w1");
    }
  });

  test("a search keeps every match with the way to it, and a subtree is the descendants", () => {
    const isUnder = (line, top) => line === top || (line.parent !== undefined && isUnder(line.parent, top));
    for (const seed of SEEDS) {
      const random = new Random(seed);
      const { lines } = pageOf(random);
      const found = search(lines, "CD ab");
      const matches = lines.filter(({ text }) => text.includes("ab") && text.includes("cd"));
      const lost = [...matches, ...found.flatMap(({ parent }) => parent ?? [])].filter((line) => !found.includes(line));
      expect([lost, search(lines, "absent")], `seed ${seed}`).toEqual([[], []]);
      const top = random.pick(lines);
      expect(subtree(lines, top), `seed ${seed}`).toEqual(lines.filter((line) => isUnder(line, top)));
    }
  });
});

test("a credential is masked however a page or an address spells it", () => {
  for (const seed of SEEDS) {
    const random = new Random(seed);
    const value = `q${junk(random, ["z", "7", " ", "&", "ß", "é", "😀", '"', "\\", "(", "+", "%", "/"], 0, 10)}k`;
    const credentials = new Credentials({ key: { origin: "https://shop.test", value } });
    const spellings = [
      value,
      value.toUpperCase(),
      value.replace(/ +/g, " "),
      encodeURI(value),
      encodeURIComponent(encodeURIComponent(value)),
      new URLSearchParams({ "": value }).toString().slice(1),
      JSON.stringify(value).slice(1, -1),
      Buffer.from(value).toString("base64").replace(/=+$/, ""),
    ];
    expect(
      spellings.map((each) => credentials.scrub(`<${each}>`)),
      `seed ${seed}`,
    ).toEqual(spellings.map(() => "<[hidden]>"));
  }
});

test("a download's name is one short, visible part of a path", () => {
  for (const seed of SEEDS) {
    const name = safeName(
      junk(new Random(seed), ["..", "/", "\\", ".env", "-", "\0", "\u202e", " ", "北".repeat(50), ".pdf", "a"]),
    );
    expect(name, `seed ${seed}`).toMatch(/^[\p{L}\d][\p{L}\d._-]*$/u);
    expect(Buffer.byteLength(name), `seed ${seed}`).toBeLessThan(245);
  }
});

test("an address is a web address or is refused", () => {
  const written = ["shop.test/a", "shop.test:8443", "localhost:3000/x", "[::1]:81", " HTTP://Shop.test "];
  expect(written.map((each) => parseAddress(each).href)).toEqual([
    "https://shop.test/a",
    "https://shop.test:8443/",
    "http://localhost:3000/x",
    "http://[::1]:81/",
    "http://shop.test/",
  ]);
  const refused = [
    "javascript:1+1",
    "java\nscript:x()",
    "chrome://version",
    "view-source:http://a.test",
    "data:,x",
    "/a",
    "a:b@c.test",
    "http://a:b@c.test",
    "",
  ];
  expect(refused.flatMap((each) => orRefusal(() => parseAddress(each)) ?? [])).toEqual([]);
});

test("an approval opens one port of one host, and never a link-local address", async () => {
  const policy = new EgressPolicy({});
  const endpoints = ["127.0.0.1", "169.254.1.2", "fe80::2"].map((host) => ({ host, port: 81 }));
  for (const endpoint of endpoints) policy.allow(endpoint);
  const verdicts = await Promise.all(
    [...endpoints, { host: "127.0.0.1", port: 82 }].map((each) => policy.decide(each, "http")),
  );
  expect(verdicts.map(({ status }) => status)).toEqual(["allowed", "refused", "refused", "refused"]);
  expect(() => new Origins({}).checkAskable(new URL("http://[::ffff:169.254.1.2]"))).toThrow("link-local");
});

test("names and addresses that suggest a change are told from those that do not", () => {
  const doubts = (names, language = "") => names.map((name) => doubtAboutButton(name, language));
  const grave = [
    "Delete",
    "OK",
    "Cancel order",
    "deleteAll",
    "De\u200blete",
    "Löschen",
    "Supprimer",
    "Удалить",
    "削除する",
    "삭제",
  ];
  expect(doubts(grave)).toEqual(grave.map(() => "consequential"));
  const harmless = ["Cancel", "Next", "Show order", "Bookmarks", "2", "Schließen", "Zurück", "閉じる", "닫기"];
  expect(doubts(harmless)).toEqual(harmless.map(() => undefined));
  expect([...doubts(["", "×", "Διαγραφή"]), ...doubts(["Poista"], "fi")]).toEqual([
    "nameless",
    "nameless",
    "foreign",
    "foreign",
  ]);
  expect(["Orders", "Payments", "Deleted items", "Log out"].filter(namesAnAction)).toEqual(["Log out"]);
  const paths = [
    "/7/delete",
    "/deleteUser.php",
    "/?action=refund",
    "/7/cancel",
    "/?q=delete",
    "/how-to-delete-a-file",
    "/orders",
  ];
  expect(paths.filter((path) => addressesAnAction(`https://shop.test${path}`))).toEqual(paths.slice(0, 4));
});

test.for([
  [{ viewPort: {} }, "Closest: `viewport`"],
  [{ viewport: { width: 2001, height: 5 } }, "`browser.viewport.width` must be"],
  [{ credentials: { a: { origin: "https://shop.test/login", value: "x" } } }, "`browser.credentials.a.origin` must be"],
  [{ credentials: { a: { origin: "https://shop.test", value: "" } } }, "Is it empty"],
])("the options %j are refused", ([options, message]) => {
  expect(() => checkBrowserOptions(options)).toThrow(message);
});
