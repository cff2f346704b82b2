import * as fc from "fast-check";
import { expect, test } from "vitest";
import { PNG } from "../gemini/support.ts";
import { ask, failureOf, HELLO } from "../harness.ts";
import { bridged } from "./support.ts";

const FINISH = { type: "finish", finishReason: { unified: "stop" }, usage: {} };

/** A provider of the user's own, which streams these parts. */
function own(parts: object[], specificationVersion = "v4") {
  const calls: unknown[] = [];
  const doStream = async (call: unknown) => (calls.push(call), { stream: ReadableStream.from(parts) });
  return { specificationVersion, provider: "own.chat", modelId: "m", doStream, calls };
}

test.each([
  [{ inputTokens: 100, cachedInputTokens: 80, outputTokens: 5 }, {}, 0],
  [{ inputTokens: 20, cachedInputTokens: 80, outputTokens: 5 }, { anthropic: { cacheCreationInputTokens: 7 } }, 7],
  [{ inputTokens: 100, cachedInputTokens: 80, outputTokens: 2, reasoningTokens: 3 }, { google: {} }, 0],
])("version 2's usage %j with %j fills the same buckets", async (usage, providerMetadata, cacheWriteTokens) => {
  const model = await bridged(own([{ type: "finish", finishReason: "length", usage, providerMetadata }], "v2"));
  expect(await ask(model)).toMatchObject({
    finish: "length",
    usage: { inputTokens: 20, cacheReadTokens: 80, cacheWriteTokens, outputTokens: 5 },
  });
});

test("version 3 gets untagged data, and says that it ignores effort", async () => {
  const model = own([FINISH], "v3");
  const reply = await ask(await bridged(model), {
    ...HELLO,
    effort: "low",
    messages: [{ role: "user", text: "Look", images: [PNG] }],
  });
  expect(model.calls).toMatchObject([{ prompt: [{}, { content: [{ type: "file", ...PNG }, {}] }] }]);
  expect(reply).toMatchObject({ warnings: [expect.stringContaining("ignores `effort`")] });
});

test("an unknown version is refused, and an unknown provider has no price", async () => {
  await expect(bridged(own([], "v1"))).rejects.toThrow("own/m follows version v1");
  expect(await bridged(own([]))).toMatchObject({ id: "own/m", price: undefined, contextWindow: undefined });
});

test("a warning is passed on once", async () => {
  const model = await bridged(
    own([{ type: "stream-start", warnings: [{ type: "unsupported", feature: "topK" }] }, FINISH]),
  );
  expect(await ask(model)).toMatchObject({ warnings: ["own/m: unsupported: topK."] });
  expect(await ask(model)).not.toHaveProperty("warnings");
});

test("a call that was begun and never ended does not run", async () => {
  const model = await bridged(own([{ type: "tool-input-start", id: "a", toolName: "write" }, FINISH]));
  expect(await failureOf(model)).toMatchObject({ transient: true });
});

test("blocks stay apart, with their own metadata, however their deltas interleave", async () => {
  const deltas = fc.array(fc.record({ block: fc.nat(3), delta: fc.string({ unit: "binary" }) }));
  const blocks = [0, 1, 2, 3].map((n) => ({
    type: n % 2 ? "text" : "reasoning",
    id: String(n >> 1),
    meta: { own: { n } },
  }));
  await fc.assert(
    fc.asyncProperty(deltas, async (written) => {
      const parts = [
        ...blocks.map(({ type, id }) => ({ type: `${type}-start`, id })),
        ...written.map(({ block, delta }) => ({ type: `${blocks[block]!.type}-delta`, id: blocks[block]!.id, delta })),
        ...blocks.map(({ type, id, meta }) => ({ type: `${type}-end`, id, providerMetadata: meta })),
      ];
      const textOf = (n: number) => written.map(({ block, delta }) => (block === n ? delta : "")).join("");
      const { text, native } = await ask(
        await bridged(own([...parts, FINISH]), { usdPerMTok: { input: 0, output: 0 }, contextWindow: 9 }),
      );
      expect(text).toBe(textOf(1) + textOf(3));
      expect(native?.data).toEqual(
        blocks.map(({ type, meta }, n) => ({ type, text: textOf(n), providerOptions: meta })),
      );
    }),
    { seed: 6, numRuns: 100 },
  );
});
