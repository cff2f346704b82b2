import * as fc from "fast-check";
import { expect, test } from "vitest";
import { loadConfig } from "../../src/config/load.ts";
import { Variables } from "../../src/config/variables.ts";
import { createRuntime } from "../../src/index.ts";
import { httpShop } from "../mcp/support.ts";
import { load, loadJson, mistakeIn, project } from "./support.ts";

test("F30: every form expands, and an unset variable disables only its server", async () => {
  const servers = {
    local: { command: "x", args: ["${TOKEN}", "${PORT:-8123}", "$${HOME}"], env: { A: "${env:TOKEN}", B: "${NO:-}" } },
    remote: { url: "http://127.0.0.1:${PORT:-${NO:-8123}}/mcp", headers: { Authorization: "Bearer ${env:TOKEN}" } },
    unset: { command: "x", env: { KEY: "${MISSING}" } },
    empty: { url: "${EMPTY}" },
  };
  const config = await loadJson({ servers }, { TOKEN: "t0ken-$&-${PORT}", EMPTY: "" });
  expect(config.servers).toMatchObject({
    local: { options: { args: ["t0ken-$&-${PORT}", "8123", "${HOME}"], env: { A: "t0ken-$&-${PORT}", B: "" } } },
    remote: { options: { url: "http://127.0.0.1:8123/mcp", headers: { Authorization: "Bearer t0ken-$&-${PORT}" } } },
    unset: {
      status: "unusable",
      reason: expect.stringContaining("`servers.unset.env.KEY`: The variable MISSING is not set"),
    },
    empty: { status: "unusable", reason: expect.stringContaining("`servers.empty.url`: The variable EMPTY is empty") },
  });
  expect(config.runtimeOptions.secrets).toContain("t0ken-$&-${PORT}");
  expect(config.runtimeOptions.secrets).not.toContain("8123");
});

test("F30: nothing is sent to a server with an unset variable, and an approved call to it is kept", async () => {
  const shop = await httpShop();
  const cwd = project({
    "fairlead.json": { servers: { shop: { url: shop.url, headers: { "X-Key": "${SHOP_KEY}" } } } },
  });
  const inProcess = async (env, act) => {
    await using runtime = await createRuntime((await loadConfig({ cwd, env })).runtimeOptions);
    return await act(runtime);
  };
  const env = { SHOP_KEY: "the-shop-key" };
  const run = await inProcess(env, (runtime) => runtime.call("default", "shop__refund", { orderId: "1" }));
  const sent = shop.requests.length;
  const stopped = await inProcess({}, (runtime) => runtime.approve(run.waits[0].id));
  expect(stopped).toMatchObject({ status: "stopped", reason: expect.stringContaining("SHOP_KEY is not set") });
  expect(shop.requests).toHaveLength(sent);
  expect(await inProcess(env, (runtime) => runtime.resume(run.id))).toMatchObject({ status: "done" });
  expect(shop.entries("refund")).toHaveLength(1);
});

test("an unset variable matters in a provider only if it is used, and anywhere else always", async () => {
  const files = { "fairlead.json": { model: "ollama/a", providers: { p: { baseUrl: "${P_URL}" } } } };
  expect((await load(files)).runtimeOptions.providers).toEqual({});
  expect(await mistakeIn(files, { model: "p/a" })).toContain(
    "5:7: `providers.p.baseUrl`: The variable P_URL is not set",
  );
  expect(await mistakeIn({ "fairlead.yaml": "instructions: Greet ${CUSTOMER}" }, { env: { COSTUMER: "x" } })).toContain(
    "1:1: `instructions`: The variable CUSTOMER is not set. Closest: COSTUMER.",
  );
  expect(await mistakeIn({ "fairlead.yaml": "instructions: costs ${" })).toContain("$${ for a literal");
});

test("a variable can give a number or a flag", async () => {
  const { agents } = await loadJson({ limits: { usd: "${USD:-0.5}" }, rollback: "${UNDO}" }, { UNDO: "true" });
  expect(agents[0]).toMatchObject({ limits: { usd: 0.5 }, rollback: true });
});

test.each([
  { batch: "${API_KEY}" },
  { providers: { p: { api: "${API_KEY}" } } },
  { policy: { deny: [{ tool: "a", when: { q: { matches: "(${API_KEY}" } } }] } },
  { servers: { s: { url: "${API_KEY}" } } },
])("a credential never appears in an error: %j", async (config) => {
  for (const API_KEY of ["a-long-secret-value", "hunter2"]) {
    expect(await mistakeIn({ "fairlead.json": config }, { env: { API_KEY } })).not.toContain(API_KEY);
  }
});

test("the environment wins over .env, and the working folder's over the config's", async () => {
  const files = {
    "conf/fairlead.json": {},
    "conf/.env": "A=conf\nB=conf\nC=conf\nSTRIPE_KEY=sk_not_in_config",
    ".env": Buffer.from('# café\nexport A="cwd"\nB=cwd # note\nD=olé\n', "latin1"),
  };
  const config = await load(files, { file: "conf/fairlead.json", env: { A: "real", B: undefined } });
  expect(config.runtimeOptions.env).toEqual({ A: "real", B: "cwd", C: "conf", STRIPE_KEY: "sk_not_in_config" });
  expect(config.runtimeOptions.secrets).toEqual(["sk_not_in_config"]);
  expect(config.warnings).toEqual([expect.stringContaining("`D` is left out")]);
  expect(process.env.STRIPE_KEY).not.toBe("sk_not_in_config");
});

test("a folder named .env is not read", async () => {
  expect((await load({ ".env/pyvenv.cfg": "A=1" })).env).toEqual({});
});

test("escaped text and values pass through unchanged, and no placeholder is left unreported", async () => {
  const text = fc.string({ unit: fc.constantFrom("$", "{", "}", "${", "A", "B", ":-", "env:", " ") });
  const property = fc.property(text, text, (written, value) => {
    const variables = new Variables({ A: `<${value}>` });
    const escaped = written.replaceAll("${", () => "$${");
    expect(variables.expand(`${escaped} \${A}`, [])).toBe(`${written} <${value}>`);
    expect(variables.gaps).toEqual([]);

    const other = new Variables({ A: "a" });
    const isLeft = other.expand(written, []).includes("${");
    expect(other.gaps.length > 0 || written.includes("$${") || !isLeft).toBe(true);
  });
  await fc.assert(property, { seed: 7, numRuns: 500 });
});
