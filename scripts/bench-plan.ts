// One task, three ways: a plan, a loop that makes one call a turn, and a loop that makes every call that it can in each turn.
// The runtime and its SQLite file are real. Models and tools are scripted, and take fixed times.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { layersOf } from "../src/display/plan.ts";
import { agent, createRuntime, tool } from "../src/index.ts";
import { plan } from "../src/teams/plan/index.ts";
import type { ScriptedTurn } from "../src/testing/script.ts";
import { type ScriptedModel, scriptedModel } from "../src/testing/scripted-model.ts";

const RUNS = 5;
/** A reply takes the first, and the second for each token that it writes, so a long plan is not free. */
const [FIRST_TOKEN_MS, TOKEN_MS] = [400, 5];
const USD_PER_MTOK = { input: 3, output: 15 };
const TASK = "Order 1042 arrived broken. Refund it, send another, and tell the customer.";

const STEPS = [
  { id: "order", tool: "get_order", ms: 200, needs: [] },
  { id: "terms", tool: "search_terms", ms: 900, needs: [] },
  { id: "customer", tool: "get_customer", ms: 200, needs: ["order"] },
  { id: "payment", tool: "get_payment", ms: 300, needs: ["order"] },
  { id: "stock", tool: "check_stock", ms: 400, needs: ["order"] },
  { id: "refund", tool: "refund", ms: 500, needs: ["payment", "terms"], writes: true },
  { id: "parcel", tool: "ship", ms: 700, needs: ["stock", "customer"], writes: true },
  { id: "mail", tool: "send_email", ms: 200, needs: ["refund", "parcel"], writes: true },
];
type Step = (typeof STEPS)[number];

const ends = new Map<string, number>();
for (const { id, ms, needs } of STEPS) ends.set(id, ms + Math.max(0, ...needs.map((need) => ends.get(need) ?? 0)));
const CRITICAL_MS = Math.max(...ends.values());

const inputOf = ({ needs }: Step, valueOf: (id: string) => string) =>
  needs.length > 0 ? Object.fromEntries(needs.map((id) => [id, valueOf(id)])) : { query: "1042" };
const idOf = (id: string) => `${id}_1042`;
const ANSWER = "The order is refunded, another is on its way, and the customer has been told.";

const loop = (turns: Step[][]): ScriptedTurn[] => [
  ...turns.map((turn) => ({ calls: turn.map((step) => ({ tool: step.tool, input: inputOf(step, idOf) })) })),
  { text: ANSWER },
];
const steps = STEPS.map((step) => ({
  id: step.id,
  title: step.tool.replace("_", " "),
  kind: "tool",
  name: step.tool,
  input: JSON.stringify(inputOf(step, (id) => `{{output.${id}.id}}`)),
  after: [],
}));
const PLAN = { text: JSON.stringify({ steps, answer: ANSWER, giveUp: null }) };

const WAYS = {
  "Plan, handed the task": { turns: [PLAN], handOver: "plan" },
  "Plan, called by a model": {
    turns: [{ calls: [{ tool: "plan", input: { task: TASK } }] }, PLAN, { text: ANSWER }],
    handOver: undefined,
  },
  "Loop, parallel calls": { turns: loop(layersOf(STEPS)), handOver: undefined },
  "Loop, one call a turn": { turns: loop(STEPS.map((step) => [step])), handOver: undefined },
};

async function measure(name: string, { turns, handOver }: { turns: ScriptedTurn[]; handOver: string | undefined }) {
  let modelMs = 0;
  const model: ScriptedModel = scriptedModel(
    async () => {
      const turn = turns[model.requests.length - 1] ?? {};
      const outputTokens = countTokens(turn.text ?? JSON.stringify(turn.calls));
      const ms = FIRST_TOKEN_MS + TOKEN_MS * outputTokens;
      const delay = sleep(ms);
      const { instructions, messages, tools, outputSchema } = model.requests.at(-1) ?? {};
      const inputTokens = countTokens(JSON.stringify([instructions, messages, tools, outputSchema]));
      modelMs += ms;
      await delay;
      return { ...turn, usage: { inputTokens, outputTokens } };
    },
    { usdPerMTok: USD_PER_MTOK },
  );
  const made: string[] = [];
  const tools = STEPS.map((step) => {
    const keys = Object.keys(inputOf(step, idOf));
    const definition = tool({
      description: `${step.tool.replace("_", " ")}, for the support desk`,
      inputSchema: {
        type: "object",
        properties: Object.fromEntries(keys.map((key) => [key, { type: "string" }])),
        required: keys,
      },
      effect: step.writes ? "write" : "read",
      // Otherwise a loop's writes would take turns.
      concurrent: true,
      async execute(input) {
        assert.deepEqual(input, inputOf(step, idOf));
        await sleep(step.ms);
        made.push(step.id);
        return { id: idOf(step.id), status: "ok", updatedAt: "2030-01-01T12:00:00Z" };
      },
    });
    return [step.tool, definition] as const;
  });
  const desk = agent({
    name: "desk",
    model,
    handOver,
    tools: { ...Object.fromEntries(tools), ...(name.startsWith("Plan") && { plan: plan({ agents: [] }) }) },
    policy: { default: "allow" },
  });
  const folder = mkdtempSync(join(tmpdir(), "fairlead-bench-"));
  const runtime = await createRuntime({ agents: [desk], store: join(folder, "fairlead.db") });
  try {
    const began = performance.now();
    const run = await runtime.run(desk, TASK);
    const ms = performance.now() - began;
    assert.deepEqual([run.status, run.text, made.length], ["done", ANSWER, STEPS.length]);
    return { ms, modelMs, calls: model.requests.length, usage: run.usage };
  } finally {
    await runtime.close();
    rmSync(folder, { recursive: true });
  }
}

const percent = (ms: number, floor: number) => `${(100 * (ms / floor - 1)).toFixed(1)}%`;
console.log(`The tools' critical path is ${CRITICAL_MS} ms. Medians of ${RUNS} runs, with none left out.\n`);
console.log(
  "| Way | Time (least to most) | In models | The rest, over the critical path | Model calls | Tokens in, out | Cost |",
);
console.log("|---|---|---|---|---|---|---|");
for (const [name, way] of Object.entries(WAYS)) {
  const results = [];
  for (let run = 0; run < RUNS; run++) results.push(await measure(name, way));
  const sorted = results.toSorted((a, b) => a.ms - b.ms);
  const { ms, modelMs, calls, usage } = sorted[RUNS >> 1] ?? assert.fail();
  const range = [sorted[0], sorted.at(-1)].map((each) => each?.ms.toFixed(0)).join(" to ");
  const cells = [
    name,
    `${ms.toFixed(0)} ms (${range})`,
    `${modelMs} ms`,
    `${(ms - modelMs).toFixed(0)} ms, ${percent(ms - modelMs, CRITICAL_MS)}`,
    calls,
    `${usage.inputTokens}, ${usage.outputTokens}`,
    `$${usage.usd?.toFixed(4)}`,
  ];
  console.log(`| ${cells.join(" | ")} |`);
}
