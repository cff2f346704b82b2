import { agent, codeTools, composite, delegate, peers, plan, router, ToolError, workflow } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";
import { openGateway } from "../gateway/support.ts";
import { calls, open, spy } from "../support/runs.ts";
import { draft, step as planned } from "../teams/plan-support.ts";

export type Call = [tool: string, input: object];

/** One way for a call to reach the gate. A new way gets an entry in `PATHS`, and every suite here then covers it. */
interface Path {
  /** The calls that the root makes in one turn, so that `call` is made. */
  route(call: Call): Call[];
  /** What the agent needs for that, given its tools and the name of the one at the end of the path. */
  needs?(tools: Record<string, object>, target: string): { tools?: object; others?: object[] };
  /** With this, no model makes the turn. */
  send?(call: Call, options): Promise<{ runtime; run; approve }>;
}

const relay = (execute) => composite({ description: "Pass a call on", inputSchema: { type: "object" }, execute });

/** An agent that makes the call that its task holds. Its own policy would let anything through. */
function helper(tools, answer = (text) => text) {
  const model = scriptedModel(({ step, lastUserText, results }) =>
    step === 0 ? calls(JSON.parse(/\["\w+",\{.*\}\]/.exec(lastUserText)[0])) : answer(results.join()),
  );
  return agent({ name: "helper", model, tools, policy: { default: "allow", destinations: { safe: ["*"] } } });
}

const team = (make, answer?): Path => ({
  route: (call) => [["team", { task: JSON.stringify(call) }]],
  needs: (tools) => ({ tools: { team: make() }, others: [helper(tools, answer)] }),
});

const fail = () => {
  throw new ToolError("It is down.");
};

const inScript = ([name, input]: Call): Call => [
  "run_code",
  { code: `return await tools.${name}(${JSON.stringify(input)});` },
];

/** An approved call runs when its client repeats it. */
async function throughGateway([name, input]: Call, options) {
  const { runtime, connect } = await openGateway(options);
  const { call } = await connect();
  const make = async () => runtime.get((await call(name, input)).run);
  return { runtime, run: await make(), approve: (wait) => runtime.approve(wait).then(make) };
}

export const PATHS: Record<string, Path> = {
  direct: { route: (call) => [call] },
  parallel: {
    route: (call) => [["idle", { n: 1 }], call, ["idle", { n: 2 }]],
    needs: (tools, target) => ({
      tools: { idle: spy({ effect: "read" }), [target]: { ...tools[target], concurrent: true } },
    }),
  },
  "GUI batch": {
    route: (call) => [["look", { n: 1 }], call, ["look", { n: 2 }]],
    needs: (tools, target) => ({
      tools: {
        look: spy({ effect: "read", untrusted: false, inspect: () => ({ on: {} }) }),
        [target]: { ...tools[target], sequential: true },
      },
    }),
  },
  call_tool: {
    route: ([name, input]) => [["call_tool", { name, input }]],
    needs: (tools, target) => ({ tools: { [target]: { ...tools[target], exposure: "deferred" } } }),
  },
  script: {
    route: (call) => [inScript(call)],
    needs: () => ({ tools: codeTools() }),
  },
  composite: {
    route: ([name, input]) => [["relay", { name, input }]],
    needs: () => ({ tools: { relay: relay(({ name, input }, context) => context.call(name, input)) } }),
  },
  child: {
    route: (call) => [["delegate", { call }]],
    needs(tools) {
      const start = relay(async ({ call }, context) => (await context.run("helper", JSON.stringify(call))).text);
      return { tools: { delegate: start }, others: [helper(tools)] };
    },
  },
  delegation: team(() => delegate({ agent: "helper" })),
  router: team(() => router({ routes: { only: { agent: "helper" } }, otherwise: "only" })),
  peers: team(
    () => peers({ members: { lead: { agent: "helper" }, other: { agent: "helper" } } }),
    (result) => JSON.stringify({ messages: [], result }),
  ),
  workflow: {
    route: ([name, input]) => [["flow", { name, input }]],
    needs: () => ({
      tools: {
        flow: workflow({
          description: "A workflow",
          inputSchema: { type: "object" },
          run: ({ name, input }, step) => step.tool(name, input),
        }),
      },
    }),
  },
  plan: {
    route: (call) => [["plan", { task: JSON.stringify(call) }]],
    needs() {
      // Each argument is a reference, so that the gate judges the call and the plan's check cannot.
      const planner = scriptedModel(({ lastUserText }) => {
        const [name, input] = JSON.parse(lastUserText);
        const references = Object.fromEntries(Object.keys(input).map((key) => [key, `{{output.given.${key}}}`]));
        return draft([planned("given", "echo", input), planned("made", name, references)]);
      });
      const echo = spy({ effect: "read", untrusted: false, execute: (input) => input });
      return { tools: { echo, plan: plan({ planner, approval: "never", onFailure: "report" }) } };
    },
  },
  fallback: {
    route: ([, input]) => [["primary", input]],
    needs: (_, target) => ({ tools: { primary: spy({ effect: "read", fallback: [target], execute: fail }) } }),
  },
  "runtime.call": {
    route: (call) => [call],
    async send([name, input], options) {
      const { runtime } = await open([], options);
      return { runtime, run: await runtime.call("desk", name, input), approve: (wait) => runtime.approve(wait) };
    },
  },
  gateway: { route: (call) => [call], send: (call, options) => throughGateway(call, options) },
  "gateway script": {
    route: (call) => [inScript(call)],
    send: (call, options) => throughGateway(call, { ...options, gateway: { compact: true } }),
  },
};

/** Opens a runtime whose agent can reach `target` by this path. */
export function openOn(path: Path, target: string, script, { tools, ...options }) {
  const needed = path.needs?.(tools, target) ?? {};
  return open(script, { ...options, tools: { ...tools, ...needed.tools }, others: needed.others });
}

/** Sends one call down the path, and gives the run as it then rests. */
export async function send(path: Path, call: Call, options) {
  if (path.send) return path.send(path.route(call)[0], options);
  const { runtime, start } = await openOn(path, call[0], [calls(...path.route(call)), "Done"], options);
  return { runtime, run: await start(), approve: (wait) => runtime.approve(wait) };
}
