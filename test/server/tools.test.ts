import { expect, test } from "vitest";
import { mcpServer } from "../../src/index.ts";
import { gatewayAgent } from "../../src/server/index.ts";
import { httpShop } from "../mcp/support.ts";
import { spy } from "../support/runs.ts";
import { desk, refusal } from "./api-support.ts";
import { serveDesk } from "./support.ts";

const names = ({ items }) => items.map(({ name }) => name);

test("each tool says which rule, mode or default decides it", async () => {
  const tools = { wipe: spy(), peek: spy({ effect: "read", needsApproval: true }) };
  const rulesUnder = async (policy) =>
    Object.fromEntries(
      (await (await desk({ tools, policy })).ann.tools("desk")).items.map(({ name, rule }) => [name, rule]),
    );
  expect(await rulesUnder({ deny: [{ tool: "wi*", reason: "Never." }] })).toMatchObject({
    wipe: "The rule `wi*` forbids it. Never.",
    lose: "The rule `lose` allows it.",
    refund: "No rule names it, and writes ask by default.",
    peek: "The tool itself asks first, by its `needsApproval`.",
  });
  expect(await rulesUnder({ mode: "read-only", default: "ask" })).toMatchObject({
    lose: "The mode `read-only` forbids every change.",
    whoami: "No rule names it, and the policy's default is to ask.",
  });
});

test("a search ranks by words, and also finds a part of a name", async () => {
  const tools = {
    send_invoice: spy({ description: "Bill a customer" }),
    crm: spy({ description: "Look up who got an invoice" }),
  };
  const { ann } = await desk({ tools });
  expect(names(await ann.tools("desk", { search: "send invoice" }))).toEqual(["send_invoice", "crm"]);
  expect(names(await ann.tools("desk", { search: "HOAM" }))).toEqual(["whoami"]);
  expect(names(await ann.tools("desk", { search: "zzzz" }))).toEqual([]);
});

test("the gateway's agent can be looked at, and not started", async () => {
  const { ann } = await desk({ others: [gatewayAgent({ tools: { ping: spy() } })] });
  expect(names(await ann.agents())).toEqual(["desk"]);
  expect((await ann.agents({ all: true })).items).toMatchObject([
    { canStart: true },
    { name: "gateway", canStart: false },
  ]);
  expect(names(await ann.tools("gateway"))).toEqual(["ping"]);
  await expect(ann.start({ agent: "gateway", prompt: "Hi" })).rejects.toMatchObject(refusal(404, "not_found"));
});

test("servers are up, down or disabled, and a principal who is kept from one hears nothing of it", async () => {
  const shop = await httpShop();
  const tools = [
    mcpServer("shop", shop.options),
    mcpServer("payroll", { command: `${process.cwd()}/no-such-program` }),
  ];
  const principals = { bob: { tools: ["shop__*"] }, eve: { tools: ["*_nothing"] }, pat: { tools: ["payroll__*"] } };
  const disabledServers = { vault: `Set a key in ${process.cwd()}/.env.` };
  const { as } = await serveDesk(
    [],
    { tools, policy: { default: "allow" }, runtime: { principals } },
    { disabledServers },
  );
  const seenBy = async (...caller) => (await as(...caller)).tools("desk");

  const all = await seenBy("ann");
  const up = { name: "shop", status: "up", tools: all.items.length };
  const down = { name: "payroll", status: "down", tools: 0, problem: expect.stringContaining("no-such-program") };
  expect(all.servers).toEqual([
    down,
    up,
    { name: "vault", status: "disabled", tools: 0, problem: "Set a key in …/.env." },
  ]);
  expect(JSON.stringify(all)).not.toContain(process.cwd());
  expect((await seenBy("root", "admin")).servers[2].problem).toBe(disabledServers.vault);

  const [bob, eve, pat] = [await seenBy("bob"), await seenBy("eve"), await seenBy("pat")];
  expect([bob.servers, eve.servers, pat.servers]).toEqual([[up], [], [down]]);
  expect(JSON.stringify([bob, eve])).not.toMatch(/payroll|vault/);

  await shop.close();
  expect((await seenBy("bob")).servers).toEqual([{ ...up, status: "down", problem: expect.stringContaining("shop") }]);
});
