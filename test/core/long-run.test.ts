import { randomBytes } from "node:crypto";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { tool } from "../../src/index.ts";
import { ADAPTERS, runtimeOn, storeFile } from "../models/harness.ts";

const STEPS = process.env.MODE === "full" ? 2000 : 40;
const RESULT_BYTES = 10_000;

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");
const heap = () => (collect(), process.memoryUsage().heapUsed + process.memoryUsage().arrayBuffers);

test.each(ADAPTERS)(
  `a run of ${STEPS} steps on a 32k window ends, extends its requests, and holds no old result: $api`,
  { timeout: 900_000 },
  async ({ start }) => {
    let [step, previous, rewrites] = [0, "", 0];
    const heaps = [];
    await using fake = await start(
      ({ lastUserText }) => {
        if (lastUserText.startsWith("<transcript>")) return "Pages were read.";
        const { text } = fake.requests.at(-1);
        if (!text.startsWith(previous)) rewrites++;
        previous = text.slice(0, -2);
        if (++step === STEPS / 4 || step === STEPS) heaps.push(heap());
        return step < STEPS ? { reasoning: "Read on.", calls: [{ tool: "page", input: { step } }] } : "Read.";
      },
      { contextWindow: 32_000, keepsRequests: false, models: { x: { contextWindow: 32_000, maxOutputTokens: 4096 } } },
    );
    const page = tool({
      description: "Reads a page",
      inputSchema: { type: "object" },
      effect: "read",
      execute: () => randomBytes(RESULT_BYTES / 2).toString("hex"),
    });
    await using runtime = await runtimeOn(fake, { store: storeFile(), tools: { page }, limits: { steps: STEPS } });
    const { status, reason, text } = await runtime.run("a", "Read every page");
    expect({ status, reason, text }).toEqual({ status: "done", text: "Read." });

    const types = (await runtime.audit.events("last")).map(({ type }) => type);
    const compactions = types.filter((type) => type === "history.compacted").length;
    expect([fake.refusals, types.includes("model.failed")]).toEqual([[], false]);
    expect(compactions).toBeGreaterThan(STEPS / 40);
    expect(rewrites).toBe(compactions);
    // Over a short run, what the process loads and drops by itself is larger than the figure looked for.
    if (STEPS > 1000) expect(heaps[1] - heaps[0]).toBeLessThan((STEPS * 0.75 * RESULT_BYTES) / 3);
  },
);
