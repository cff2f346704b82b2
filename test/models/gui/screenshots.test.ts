import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { describe, expect, test } from "vitest";
import { imagesIn } from "../../../src/testing/fakes/images.ts";
import { fakeOpenAiChat } from "../../../src/testing/fakes/index.ts";
import { isFull } from "../../support/mode.ts";
import { eventsOf } from "../../support/runs.ts";
import { storeFile } from "../harness.ts";
import { ANTHROPIC, GEMINI, OPENAI, PROVIDERS, recording, shot, stage } from "./support.ts";

const CHAT = { api: "openai-chat", start: fakeOpenAiChat, model: "x", look: [{ tool: "browser_screenshot" }] };

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

function memory() {
  collect();
  collect();
  return getHeapStatistics().used_heap_size + process.memoryUsage().external;
}

/** Makes the same calls for so many turns. Every request must be accepted, and extend the last unless it was compacted. */
async function repeat(provider, calls, turns, { bytes = 0, onTurn = () => {}, attachments, ...options } = {}) {
  const screen = recording("browser", { picture: (n) => shot(n, bytes) });
  const seen = { turn: 0, previous: "", rewrites: 0, mostImages: 0, mostBytes: 0, inSummaries: 0, unseen: 0 };
  const script = ({ lastUserText }) => {
    const { text } = fake.requests.at(-1);
    const { count } = imagesIn(text);
    if (lastUserText.startsWith("<transcript>")) return ((seen.inSummaries += count), "Screens were seen.");
    if (!text.startsWith(seen.previous)) seen.rewrites++;
    const last = screen.steps.length;
    if (last > 0 && !text.includes(shot(last, bytes).data.slice(0, 200))) seen.unseen++;
    Object.assign(seen, {
      previous: text.slice(0, -2),
      mostImages: Math.max(seen.mostImages, count),
      mostBytes: Math.max(seen.mostBytes, text.length),
    });
    onTurn(seen.turn);
    return seen.turn++ < turns ? { reasoning: "Look.", calls } : "Seen.";
  };
  const parts = { tools: screen.tools, limits: { steps: turns + 1 }, store: isFull ? storeFile() : ":memory:" };
  const { fake, open } = await stage(provider, script, parts, { keepsRequests: false, ...options });
  const runtime = await open();
  const { status, reason } = await runtime.run("a", "Watch", { attachments });
  expect({ status, reason }).toEqual({ status: "done" });
  const compactions = await eventsOf(runtime, "history.compacted");
  expect(seen).toMatchObject({ rewrites: compactions.length, inSummaries: 0 });
  return { ...seen, runtime, refusals: fake.refusals, by: compactions.map(({ by }) => by) };
}

describe.each([...PROVIDERS, CHAT])("$api", (provider) => {
  test(
    "200 screenshots with the same text are no loop, and no request holds over 100",
    { timeout: 120_000 },
    async () => {
      const perTurn = isFull ? 1 : 4;
      const calls = Array.from({ length: perTurn }, () => provider.look).flat();
      const seen = await repeat(provider, calls, 200 / perTurn);
      expect(seen).toMatchObject({ refusals: [], mostImages: 100, unseen: 0 });
      expect(new Set(seen.by)).toEqual(new Set(["summary"]));
      expect(seen.by.length).toBeLessThanOrEqual(2);
    },
  );

  test.runIf(isFull)(
    "200 of 300 kB stay under the limit of bytes, and old ones are let go",
    { timeout: 600_000 },
    async () => {
      const used = [];
      const calls =
        provider === CHAT
          ? [{ tool: "browser_click", input: { screenshot: true } }]
          : [...provider.batch([64]), ...(provider === ANTHROPIC ? provider.look : [])];
      const seen = await repeat(provider, calls, 200, {
        bytes: 300_000,
        onTurn: (turn) => turn % 10 === 0 && used.push(memory()),
      });
      expect(seen).toMatchObject({ refusals: [], unseen: 0 });
      expect(seen.mostBytes).toBeLessThan(16_500_000);
      // Each half has several compactions, and 40 MB of screenshots and as much of previews passed through it.
      expect(Math.min(...used.slice(-5)) - Math.min(...used.slice(4, 9))).toBeLessThan(20_000_000);
    },
  );
});

test("large screenshots are compacted by their bytes", async () => {
  const seen = await repeat(GEMINI, GEMINI.look, 6, { bytes: 3_000_000 });
  expect(seen).toMatchObject({ refusals: [], by: ["summary"], mostImages: 3, unseen: 0 });
});

test.each([ANTHROPIC, OPENAI])("on a small window, $api compacts them itself", async (provider) => {
  const config = { contextWindow: 40_000, maxOutputTokens: 2000, serverCompaction: true };
  const seen = await repeat(provider, provider.look, 25, { contextWindow: 40_000, config });
  expect(seen).toMatchObject({ refusals: [], by: expect.arrayContaining(["provider"]), unseen: 0 });
  expect(await eventsOf(seen.runtime, "model.failed")).toEqual([]);
});

test("`maxImages` counts the user's images, and a turn with too many keeps its last", async () => {
  const calls = Array(6).fill(ANTHROPIC.look[0]);
  const seen = await repeat(ANTHROPIC, calls, 2, {
    maxImages: 4,
    config: { maxImages: 4 },
    attachments: [shot("task")],
  });
  expect(seen).toMatchObject({
    refusals: [],
    mostImages: 4,
    unseen: 0,
    previous: expect.stringContaining("only the last are here"),
  });
});

test("blank pictures count too, also for a budget", async () => {
  const seen = await repeat(GEMINI, GEMINI.batch(["fail", 64, 128]), 3, {
    maxImages: 7,
    config: { maxImages: 7 },
    contextWindow: 1e6,
  });
  expect(seen).toMatchObject({ refusals: [], by: ["summary"] });
  const [, { reserved, maxOutputTokens = 16_384 }] = await eventsOf(seen.runtime, "model.requested");
  const [, { usage }] = await eventsOf(seen.runtime, "model.replied");
  expect(reserved.tokens - maxOutputTokens).toBeGreaterThanOrEqual(usage.inputTokens);
});

test("a server with a lower limit than is known is answered with a compaction", async () => {
  const { fake, open } = await stage(
    CHAT,
    ({ lastUserText }) => (lastUserText === "Watch" ? { calls: CHAT.look } : "Seen."),
    { tools: recording("browser").tools },
    { maxImages: 3 },
  );
  expect((await (await open()).run("a", "Watch")).status).toBe("done");
  expect(fake.refusals).toEqual([expect.stringContaining("Too many images")]);
});

test("the same screenshot again and again is a loop", async () => {
  const { tools } = recording("browser", { picture: () => shot(1) });
  const { open } = await stage(OPENAI, () => ({ calls: OPENAI.look }), { tools, limits: { repeats: 3 } });
  expect(await (await open()).run("a", "Watch")).toMatchObject({
    status: "stopped",
    reason: expect.stringContaining("in a loop"),
  });
});
