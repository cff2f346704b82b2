import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isInput } from "../../src/core/journal/events.ts";
import { fold } from "../../src/core/journal/fold.ts";
import { emptyState } from "../../src/core/journal/state.ts";
import { viewRun } from "../../src/core/journal/view.ts";
import { isJson, toJson } from "../../src/core/json.ts";
import { parseArguments, parseExactJson } from "../../src/core/schema/arguments.ts";
import { Secrets } from "../../src/core/secrets.ts";
import { glob, sliceText } from "../../src/core/text.ts";
import { compileConditions } from "../../src/policies/conditions.ts";
import { decode, encode } from "../../src/stores/codec.ts";
import { simulate } from "../../src/testing/simulator/simulate.ts";

const seeded = { seed: 20_261_225, numRuns: 300 };
const json = fc
  .jsonValue({ stringUnit: "grapheme" })
  .map((value) => JSON.stringify(value))
  .filter((text) => !text.includes("__proto__"))
  .map((text) => JSON.parse(text));

test("any JSON that JavaScript can hold is parsed exactly, however it is spaced", async () => {
  const roundTrips = (value, indent) => {
    expect(parseExactJson(JSON.stringify(value, null, indent))).toEqual({ value });
  };
  await fc.assert(fc.property(json, fc.nat(2), roundTrips), seeded);
});

test("an integer is accepted only if the tool would get the same digits", async () => {
  await fc.assert(
    fc.property(fc.bigInt({ min: -(10n ** 20n), max: 10n ** 20n }), (integer) => {
      expect(parseExactJson(`[${integer}]`).problem === undefined).toBe(
        JSON.stringify(Number(integer)) === String(integer),
      );
    }),
    seeded,
  );
});

test("arguments that are cut short are never accepted, and no text makes the parser throw", async () => {
  await fc.assert(
    fc.property(json, fc.nat(), fc.string({ unit: "binary" }), (value, cut, noise) => {
      const text = JSON.stringify({ value });
      expect(parseArguments(text.slice(0, 1 + (cut % (text.length - 1)))).problem).toBeDefined();
      expect(() => parseArguments(noise)).not.toThrow();
    }),
    seeded,
  );
});

test("any value becomes JSON that survives the store", async () => {
  const anything = fc.anything({
    withBigInt: true,
    withDate: true,
    withMap: true,
    withSet: true,
    withTypedArray: true,
    stringUnit: "binary",
  });
  await fc.assert(
    fc.property(anything, fc.nat(6000), (value, padding) => {
      const event = {
        type: "call.proposed",
        run: "run_a",
        at: 1,
        call: "call_a",
        tool: "x".repeat(padding),
        input: toJson(value),
      };
      const { body, blobs } = encode(event);
      expect(isJson(event.input)).toBe(true);
      expect(decode(1, body, (hash) => blobs.get(hash))).toEqual({ ...event, cursor: 1 });
    }),
    seeded,
  );
});

test("a glob matches as the regular expression that it stands for", async () => {
  const word = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
  await fc.assert(
    fc.property(word("a", "b", ".", "*"), word("a", "b", "."), (pattern, text) => {
      expect(glob(pattern)(text)).toBe(
        new RegExp(`^${pattern.replaceAll(".", "\\.").replaceAll("*", ".*")}$`).test(text),
      );
    }),
    { ...seeded, numRuns: 2000 },
  );
});

test("slices are well-formed, and lose nothing between them", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom("x", "😀") }), fc.nat(20), (text, cut) => {
      const halves = [sliceText(text, 0, cut), sliceText(text, cut, text.length)];
      expect([halves.join(""), halves.every((half) => half.isWellFormed())]).toEqual([text, true]);
    }),
    seeded,
  );
});

test("a secret is redacted wherever it stands", async () => {
  await fc.assert(
    fc.property(fc.string({ minLength: 8 }), json, fc.string(), (secret, value, text) => {
      const secrets = new Secrets();
      secrets.add([secret]);
      const redacted = JSON.stringify(secrets.redactValue({ value, [secret]: [text + secret + text] }));
      expect(redacted).not.toContain(JSON.stringify(secret).slice(1, -1));
    }),
    seeded,
  );
});

test("no input satisfies an allow condition and escapes the deny condition that is its opposite", async () => {
  const opposites = [
    [{ lte: 5 }, { gt: 5 }],
    [{ in: [5, "a"] }, { notIn: [5, "a"] }],
    [{ equals: 5 }, { notEquals: 5 }],
  ];
  const amounts = fc.oneof(json, fc.constantFrom(5, "5", 6, "6", "a", [5], [5, 6]));
  await fc.assert(
    fc.property(amounts, fc.constantFrom(...opposites), (amount, [good, bad]) => {
      const isAllowed = compileConditions({ amount: good }, "every")({ amount }) === true;
      expect(compileConditions({ amount: bad }, "some")({ amount }) === false).toBe(isAllowed);
    }),
    seeded,
  );
});

function folded(events) {
  const state = emptyState();
  for (const event of events) fold(state, event);
  const runs = [...state.runs.values()];
  return runs.map((run) => ({
    view: viewRun(state, run),
    history: run.history,
    spent: run.spent,
    unread: run.unread.map(({ message }) => message.text),
    labels: run.labels,
  }));
}

// The owner folds its own events before they are stored, so it may see an input later than the journal has it.
test("an input folds the same before or after the owner's events that it raced with", async () => {
  let swaps = 0;
  for (let seed = 1; seed <= 150; seed++) {
    const all = (await simulate(seed)).events;
    const end = all.findIndex(({ cursor }, index) => index > 0 && cursor === 1);
    const events = end < 0 ? all : all.slice(0, end);
    for (const [index, event] of events.entries()) {
      const next = events[index + 1];
      // An owner that had seen the input would have stamped its event no earlier than it.
      // What `reconcile` finds is the owner's own event, and races with nothing.
      if (
        !isInput(event) ||
        event.by === "reconcile" ||
        !next ||
        isInput(next) ||
        next.at >= event.at + 1 ||
        next.take ||
        next.type === "run.rested"
      )
        continue;
      expect(folded(events.toSpliced(index, 2, next, event)), `seed ${seed}, cursor ${event.cursor}`).toEqual(
        folded(events),
      );
      swaps++;
    }
  }
  expect(swaps).toBeGreaterThan(20);
});
