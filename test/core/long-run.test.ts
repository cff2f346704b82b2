import { randomBytes } from "node:crypto";
import { getHeapSpaceStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { totalBytes } from "../../src/core/run/transcript.ts";
import { agent, createRuntime, ModelError, tool } from "../../src/index.ts";
import { openSqliteStore } from "../../src/stores/sqlite/store.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";
import { ADAPTERS, runtimeOn, storeFile } from "../models/harness.ts";
import { isFull } from "../support/mode.ts";
import { calls, eventsOf, spy } from "../support/runs.ts";

const STEPS = isFull ? 2000 : 40;
const RESULT_BYTES = 10_000;

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

/** Data only: code goes on being compiled as a run warms up. Buffers are counted as freed only by the next collection. */
function heap() {
  collect();
  collect();
  const spaces = getHeapSpaceStatistics().filter(({ space_name: name }) => !/code|trusted/.test(name));
  return spaces.reduce((sum, space) => sum + space.space_used_size, process.memoryUsage().arrayBuffers);
}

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
    expect(heaps[1] - heaps[0]).toBeLessThan(STEPS > 1000 ? (STEPS * 0.75 * RESULT_BYTES) / 3 : Infinity);
  },
);

/** A store whose process dies after so many commits. */
async function dyingStore(file, commits) {
  const store = await openSqliteStore(file);
  const append = store.append.bind(store);
  store.append = (...given) => (commits-- > 0 ? append(...given) : Promise.reject(new Error("The process is dead.")));
  return store;
}

test.each(["summary", "overflow", "vote", "cascade"])(
  "wherever its process dies, a run that goes through a %s is resumed to the same end",
  { timeout: 120_000 },
  async (kind) => {
    for (let commits = 1, hasDied = true; hasDied; commits++) {
      const [file, written, overflows] = [storeFile(), new Set(), []];
      const member = (id) => {
        const script = ({ lastUserText }) => {
          const { messages } = model.requests.at(-1);
          if (totalBytes(messages) > 15_000) {
            overflows.push(id);
            throw new ModelError("Too long.", { isOverflow: true, unbilled: true });
          }
          if (lastUserText.startsWith("<transcript>")) return "Pages were written.";
          if (written.size < 6) return calls(["write", { page: written.size }]);
          return lastUserText.includes("not done") ? JSON.stringify([messages[0].text]) : "No JSON.";
        };
        const model = scriptedModel(script, { id, contextWindow: kind === "overflow" ? undefined : 4000 });
        return model;
      };
      const model = ["vote", "cascade"].includes(kind) ? { [kind]: [member("a/a"), member("b/b")] } : member("a/a");
      const write = spy({ idempotent: true, execute: ({ page }) => (written.add(page), "x".repeat(3000)) });
      const parts = { model, tools: { write }, output: { type: "array" }, policy: { default: "allow" } };
      const agents = [agent({ name: "a", limits: { steps: 8 }, ...parts })];

      const first = await createRuntime({ agents, store: await dyingStore(file, commits) });
      hasDied = (await first.run("a", "The task").catch(() => undefined)) === undefined;
      await first.close();
      await using runtime = await createRuntime({ agents, store: file });
      const { output } = await (hasDied ? runtime.resume("last") : runtime.get("last"));
      expect([commits, output, new Set(write.keys).size]).toEqual([commits, ["The task"], 6]);
      expect(overflows.length > 0).toBe(kind === "overflow");
      expect(await eventsOf(runtime, "history.compacted")).not.toEqual([]);
    }
  },
);
