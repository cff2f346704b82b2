import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { composite, tool } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";

// The config of the workers that the tests start. A prompt is the names of the tools to call, one a turn.

const common = { description: "A tool for tests", inputSchema: { type: "object" }, untrusted: false };

/** It has no look-up and is not idempotent, so a second attempt would show as a second line. */
const write = (ms) =>
  tool({
    ...common,
    async execute(_, { callId }) {
      await sleep(ms / 2);
      appendFileSync("effects.log", `${callId}\n`);
      return (await sleep(ms / 2), process.pid);
    },
  });

export const tools = {
  ship: write(300),
  refund: write(300),
  slow: write(1500),
  look: tool({ ...common, effect: "read", execute: () => process.pid }),
  crash: tool({
    ...common,
    effect: "read",
    retry: { attempts: 99 },
    execute: () => process.kill(process.pid, "SIGKILL"),
  }),
  nap: composite({ ...common, execute: (_, context) => context.wait({ ms: 500 }) }),
  // Too long to be slept through, so the run rests and a job wakes it.
  hibernate: composite({ ...common, execute: (_, context) => context.wait({ ms: 60_500 }) }),
  child: composite({ ...common, execute: async (_, context) => (await context.run("default", "ship")).status }),
};

export const model = scriptedModel(async ({ step, lastUserText }) => {
  await sleep(100);
  const next = lastUserText.split(" ")[step];
  return next ? { calls: [{ tool: next }] } : "Done";
});

export const settings = { tools, model, agentsMd: false, policy: { allow: ["ship", "slow"] } };
