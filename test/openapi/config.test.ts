import { join } from "node:path";
import { expect, test } from "vitest";
import { Project, serve as serveModel } from "../cli/project.ts";
import { loadJson, mistakeIn } from "../config/support.ts";
import { serveShop, SHOP } from "./shop.ts";

test("through the command: a write asks, runs with its credential and is undone, beside an API that lacks a variable", async () => {
  const shop = await serveShop();
  const fake = await serveModel([{ calls: [{ tool: "shop__refund", input: { id: "7", reason: "late" } }] }, "Done."]);
  const project = new Project();
  const api = (variable: string) => ({
    spec: "specs/shop.json",
    baseUrl: shop.url,
    auth: { type: "bearer", token: `\${${variable}}` },
  });
  const tools = { refund: { undo: { tool: "cancelRefund", input: { id: "{{output.id}}" } } } };
  project.env.SHOP_PASS = "a-long-secret";
  project.write("specs/shop.json", SHOP);
  project.write("fairlead.json", {
    model: "fake/m",
    providers: { fake: fake.provider },
    openapi: {
      shop: { ...api("SHOP_PASS"), tools },
      crm: api("CRM_TOKEN"),
      old: { ...api("OLD_TOKEN"), disabled: true },
    },
  });

  const { code, json, stderr } = await project.run("run", "Refund order 7", "--json");
  expect([code, json.waits[0].tool]).toEqual([3, "shop__refund"]);
  expect(stderr.replace(/\s+/g, " ")).toMatch(/The API `crm` is disabled.*CRM_TOKEN is not set/);
  expect(stderr).not.toContain("OLD_TOKEN");
  await project.json(0, "approve", json.waits[0].id);
  await project.json(0, "undo", "last", "--yes");
  expect(shop.requests).toMatchObject([
    { url: "/orders/7/refunds", text: '{"reason":"late"}', headers: { authorization: "Bearer a-long-secret" } },
    { method: "DELETE", url: "/refunds/r1" },
  ]);
}, 120_000);

test.each([
  [{}, /`openapi.shop`.*spec|`openapi.shop.spec`/],
  [{ spec: "a.json", baseurl: "x" }, /Closest: `baseUrl`/],
  [{ spec: "a.json", baseUrl: "example.com" }, /^fairlead.json:\d+:\d+: `openapi.shop.baseUrl`: The URL must start/],
  [{ spec: "a.json", auth: { type: "bearer" } }, /openapi.shop.auth.*token/],
  [{ spec: "a.json", auth: { type: "Bearer", token: "x" } }, /openapi.shop.auth.*"bearer"/],
  [{ spec: "a.json", auth: { token: "x" } }, /openapi.shop.auth.*type/],
  [
    { spec: "a.json", tools: { a: { undo: { tool: "b", input: { id: "{{outpt.id}}" } } } } },
    /`openapi.shop.tools.a.undo/,
  ],
])("the entry %j is a mistake that says where", async (shop, message) => {
  expect(await mistakeIn({ "fairlead.json": { openapi: { shop } } })).toMatch(message);
});

test("an API and an MCP server cannot share a name", async () => {
  const config = { mcpServers: { shop: { command: "x" } }, openapi: { shop: { spec: "a.json" } } };
  expect(await mistakeIn({ "fairlead.json": config })).toContain("like those of the MCP server `shop`");
});

test("a spec is protected from the agent's tools, like the config", async () => {
  const { builtins, dir } = await loadJson({ builtins: ["files"], openapi: { shop: { spec: "shop.json" } } });
  expect(builtins.protected).toContain(join(dir, "shop.json"));
});
