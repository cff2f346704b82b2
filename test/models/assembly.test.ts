import * as fc from "fast-check";
import { expect, test } from "vitest";
import type { JsonObject } from "../../src/index.ts";
import { EventParser } from "../../src/models/sse.ts";
import { fakeOpenAiChat, type FakeTurn } from "../../src/testing/fakes/index.ts";
import { ADAPTERS, ask, chatCalls, modelOn } from "./harness.ts";

const text = fc.string({ unit: "binary" });
const argumentText = fc
  .dictionary(text, fc.jsonValue({ maxDepth: 2 }), { maxKeys: 3 })
  .map((input) => JSON.stringify(input));
const calls = fc.array(fc.record({ name: fc.constantFrom("read", "write"), arguments: argumentText }), {
  maxLength: 4,
});
const sizes = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1 });

function cut<T extends { length: number; slice(start: number, end: number): T }>(whole: T, lengths: number[]): T[] {
  const parts: T[] = [];
  for (let at = 0; at < whole.length;) parts.push(whole.slice(at, (at += lengths[parts.length % lengths.length]!)));
  return parts;
}

test("events are the same however their bytes are cut and their lines end", async () => {
  const lines = fc.array(
    text.map((line) => `x${line.replace(/[\r\n]/g, "")}`),
    { minLength: 1, maxLength: 3 },
  );
  const style = fc.record({
    end: fc.constantFrom("\n", "\r\n", "\r"),
    space: fc.constantFrom("", " "),
    mark: fc.constantFrom("", "\ufeff"),
    isClosed: fc.boolean(),
  });
  await fc.assert(
    fc.property(fc.array(lines), style, sizes, (events, { end, space, mark, isClosed }, lengths) => {
      const frames = events.map((event) => event.map((line) => `data:${space}${line}`).join(end));
      const body = mark + frames.join(`${end}${end}: comment${end}event: e${end}`) + (isClosed ? end + end : "");
      const parser = new EventParser();
      const parsed = cut(new TextEncoder().encode(body), lengths).flatMap((bytes) => parser.push(bytes));
      expect([...parsed, ...parser.end()]).toEqual(events.map((event) => event.join("\n")));
    }),
    { seed: 6, numRuns: 200 },
  );
});

test.each(ADAPTERS)("$api gives back any reply as it was written", async ({ start }) => {
  let turn: FakeTurn = {};
  await using fake = await start(() => turn);
  const model = await modelOn(fake);
  await fc.assert(
    fc.asyncProperty(text, text, calls, async (said, reasoning, made) => {
      turn = { text: said, reasoning, calls: made.map((call) => ({ tool: call.name, arguments: call.arguments })) };
      expect(await ask(model)).toMatchObject({ text: said, calls: made, finish: "stop" });
    }),
    { seed: 6, numRuns: 50 },
  );
});

test("F6: calls stay apart under any habit of ids, indexes and repeated names", async () => {
  let fragments: JsonObject[] = [];
  await using fake = await fakeOpenAiChat(() => ({ events: chatCalls(fragments) }));
  const model = await modelOn(fake);
  const habit = fc.record({
    index: fc.constantFrom("own", "zero", "none"),
    id: fc.constantFrom("own", "empty", "none"),
    repeats: fc.boolean(),
    announces: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(calls, habit, sizes, async (made, { index, id, repeats, announces }, lengths) => {
      fragments = made.flatMap((call, n) =>
        [...(announces ? [""] : []), ...cut(call.arguments, lengths)].map((piece, position) => ({
          ...(index !== "none" && { index: index === "own" ? n : 0 }),
          ...(id !== "none" && (repeats || position === 0) && { id: id === "own" ? `x${n}` : "" }),
          function: { ...((repeats || position === 0) && { name: call.name }), arguments: piece },
        })),
      );
      expect((await ask(model)).calls).toMatchObject(made);
    }),
    { seed: 6, numRuns: 200 },
  );
});
