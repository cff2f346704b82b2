import { expect, test } from "vitest";
import { tool } from "../../src/index.ts";
import { eventsOf } from "../support/runs.ts";
import { ADAPTERS, runtimeOn } from "./harness.ts";

const page = tool({
  description: "Reads a page",
  inputSchema: { type: "object" },
  effect: "read",
  untrusted: false,
  execute: ({ length }) => "x".repeat(Number(length)),
});
const turn = (...lengths: number[]) => lengths.map((length, n) => ({ tool: "page", input: { length, n } }));

/** The last two turns are F2's. Their sizes decide how many messages stay: both turns, the last, or none. */
const CUTS = [
  { keep: 4, turns: [turn(11_000), turn(100, 100, 100), turn(700)] },
  { keep: 2, turns: [turn(2), turn(3500, 3500, 3500), turn(2000)] },
  { keep: 2, turns: [turn(8000), turn(2), turn(1400, 1400, 1400)] },
  { keep: 0, turns: [turn(4000), turn(1000, 1000, 1000), turn(8000)] },
];

const VARIANTS = ADAPTERS.flatMap((adapter) => [
  { ...adapter, kind: "plain replies", isSigned: false, serverCompaction: false },
  { ...adapter, kind: "signed replies", isSigned: true, serverCompaction: false },
  ...(["anthropic", "openai-responses"].includes(adapter.api)
    ? [{ ...adapter, kind: "the provider's compaction", isSigned: true, serverCompaction: true }]
    : []),
]);

test.each(VARIANTS)(
  "F2: $api accepts the history after each possible cut, with $kind",
  async ({ api, start, isSigned, serverCompaction }) => {
    for (const { keep, turns } of CUTS) {
      const script = [...turns, turn(3)];
      await using fake = await start(
        ({ lastUserText }) => {
          if (lastUserText.startsWith("<transcript>")) return "Pages were read.";
          const calls = script.shift();
          const usage = { inputTokens: script.length === 1 ? 10_001 : 100 };
          return calls ? { calls, usage, ...(isSigned && { reasoning: "Read on." }) } : "Done.";
        },
        { models: { x: { serverCompaction } } },
      );
      await using runtime = await runtimeOn(fake, { tools: { page }, compaction: { atTokens: 10_000 } });
      expect([(await runtime.run("a", "Go")).text, fake.refusals]).toEqual(["Done.", []]);
      const keepsNone = serverCompaction || (isSigned && api === "anthropic");
      expect(await eventsOf(runtime, "history.compacted")).toMatchObject([
        { keep: keepsNone ? 0 : keep, by: serverCompaction ? "provider" : "summary" },
      ]);
    }
  },
);
