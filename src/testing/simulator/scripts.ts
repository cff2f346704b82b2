import type { Tool } from "../../core/tool.ts";
import { outOfTime, type Runner } from "../../tools/code/protocol.ts";
import { runCode } from "../../tools/code/run-code.ts";
import type { Mortal } from "./timeline.ts";
import type { World } from "./world.ts";

const LIMITS = { timeoutMs: 100, memoryMb: 16, maxCalls: 100 };

/** `call` never throws, and notes in `seen` the ordinal of each request as its result arrives. */
const preamble = (item: string) => `const item: string = "${item}";
const seen: number[] = [];
let made = 0;
const note = (promise: Promise<unknown>, ordinal = ++made) =>
  promise.then(() => true, () => false).finally(() => seen.push(ordinal));
const call = (tool: string, what = item) => note(tools[tool]({ item: what }));
const sleep = (ms: number) => note(new Promise((resolve) => setTimeout(resolve, ms)));
`;

/** What each script charges for depends on all that a replay could get wrong: order, time and chance. */
export const SCRIPTS: Record<string, (item: string) => string> = {
  "script all": (item) => `${preamble(item)}
await Promise.all(["look", "search", "keyed", "book"].map((tool) => call(tool)));
const bill = [item, seen.join(""), Date.now(), Math.random()].join(" ");
if (!(await call("charge", bill))) await call("charge", bill);
await Promise.all([call("ship"), call("wipe"), sleep(30)]);
return seen;`,

  "script race": (item) => `${preamble(item)}
const racers = ["keyed", "look", "search", "ship"].map((tool) => call(tool).then(() => tool));
const winner = await Promise.race([...racers, sleep(25).then(() => "timer")]);
if (Math.random() < 0.3) return seen;
await call("charge", [item, winner, Date.now(), Math.random()].join(" "));
if (Math.random() < 0.5) await Promise.all(racers);
return seen;`,
};

/** `run_code` on the real engine, but on this thread and on simulated time, in which a step is sometimes too slow. */
export function simulatedRunCode(world: World, process: Mortal): Tool {
  const { random, timeline } = world;
  return runCode(LIMITS, () => {
    let machine: Runner | undefined;
    return {
      async step(step) {
        const compute = async () => (machine ??= await newMachine()).step(step);
        const progress = await timeline.instantly(compute(), process);
        const spentMs = random.chance(world.faultRate / 3) ? 2 * LIMITS.timeoutMs : random.between(0, 5);
        await timeline.sleep(Math.min(spentMs, step.allowedMs), process);
        if (spentMs <= step.allowedMs) return { ...progress, spentMs };
        return { printed: "", spentMs, requests: [], ending: { problem: `${outOfTime(LIMITS)}.` } };
      },
      close() {},
    };
  });
}

async function newMachine(): Promise<Runner> {
  const [{ loadImage }, { Machine }] = await Promise.all([
    import("../../tools/code/image.ts"),
    import("../../tools/code/machine.ts"),
  ]);
  return new Machine(await loadImage(), () => 0);
}
