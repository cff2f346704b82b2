import { expect, test } from "vitest";
import { Project, shop } from "../cli/project.ts";
import { loadJson, mistakeIn } from "../config/support.ts";

test("teams in a config work from the command: a router hands over to an agent, which delegates a refund", async () => {
  const script = ({ step, lastUserText, results }) => {
    if (step > 0) return results[0];
    const input = lastUserText === "Pay 7" ? { order: "7" } : { task: "Pay 7" };
    return { calls: [{ tool: input.task ? "ask_clerk" : "refund", input }] };
  };
  const { project } = await shop(script, {
    handOver: "front",
    agents: { billing: { tools: ["ask_clerk"] }, clerk: { tools: ["refund"] } },
    teams: {
      front: { router: { routes: { money: { agent: "billing", patterns: ["refund"] } } } },
      ask_clerk: { delegate: { agent: "clerk" } },
    },
  });
  const { waits } = await project.json(3, "run", "Refund order 7");
  expect(waits).toMatchObject([{ tool: "refund", origin: ["default", "billing", "clerk"] }]);
  await project.json(0, "approve", "last");
  expect(project.effects).toHaveLength(1);
});

test("a workflow is called by hand, and a signal from the command carries it on", async () => {
  const project = new Project();
  project.write(
    "fairlead.config.mts",
    `import { workflow } from ${JSON.stringify(new URL("../../src/teams/workflow.ts", import.meta.url).href)};
     const run = async (_, step) => ({ paid: await step.event("paid") });
     export default { tools: { invoice: workflow({ description: "Await a payment", inputSchema: { type: "object" }, run }) } };`,
  );
  const { stdout, stderr } = await project.run("tools", "call", "invoice");
  expect(stdout + stderr).toMatch(/fairlead signal run_\w+ paid/);
  expect((await project.json(0, "signal", "last", "paid", '{"usd":9}')).output).toEqual({ paid: { usd: 9 } });
});

test.each([
  [{ delegate: { agent: "biling" } }, /teams\.t`: There is no agent named `biling`. Closest: `billing`/],
  [{ plan: { agents: ["nobody"] } }, /no agent named `nobody`/],
  [{ peers: { members: { a: { agent: "billing" } } } }, /teams\.t\.peers`: Peers need two/],
  [{ plan: {}, delegate: { agent: "billing" } }, /exactly one of/],
  [{ router: { routes: { a: { agent: "billing", patterns: ["("] } } } }, /The route `a` has a bad pattern: Invalid/],
  [{ router: { routes: { a: { patterns: ["a"] } } } }, /The route `a` needs an `agent`, a `model`, or both/],
  [{ ruoter: {} }, /Closest: `router`/],
])("a mistake in a team gets its place: %j", async (team, message) => {
  expect(await mistakeIn({ "fairlead.json": { agents: { billing: {} }, teams: { t: team } } })).toMatch(message);
});

const FRONT = { teams: { front: { plan: {} } }, mcpServers: { shop: { command: "shop" } } };

test.each([
  [{ handOver: "frnot" }, /^fairlead.json:\d+:\d+: `handOver`: `frnot` is not a team.* Closest: `front`/],
  [{ handOver: "shpo__ask" }, /`handOver`: `shpo__ask` is not a team/],
  [{ agents: { desk: { handOver: "fromt" } } }, /`agents\.desk\.handOver`: .* Closest: `front`/],
  [{ agents: { desk: { handOver: "front", tools: ["shop__*"] } } }, /`tools` leave out `front`/],
])("a `handOver` to a tool that the agent cannot have stops the load: %j", async (keys, message) => {
  expect(await mistakeIn({ "fairlead.json": { ...FRONT, ...keys } })).toMatch(message);
});

test("a `handOver` may name a server's tool, or one that a pattern keeps", async () => {
  const agents = { desk: { handOver: "front", tools: ["fr*"] } };
  const config = await loadJson({ ...FRONT, handOver: "shop__ask", agents });
  expect(config.agents.map(({ handOver }) => handOver)).toEqual(["shop__ask", "front"]);
});
