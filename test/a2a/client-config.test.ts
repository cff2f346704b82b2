import { expect, test } from "vitest";
import { remoteAgent } from "../../src/index.ts";
import { Project, serve as serveModel } from "../cli/project.ts";
import { mistakeIn } from "../config/support.ts";
import { isFull } from "../support/mode.ts";
import { startAgent } from "./client-support.ts";

test.runIf(isFull)("through the command: a remote agent runs and is in `doctor`, beside a disabled one", async () => {
  const agent = await startAgent(({ finish }) => finish("Refunded."));
  const fake = await serveModel([{ calls: [{ tool: "billing", input: { message: "Refund 42" } }] }, "Done."]);
  const project = new Project();
  const entry = (variable: string) => ({ url: agent.url, auth: { type: "bearer", token: `\${${variable}}` } });
  project.env.BILLING_PASS = "a-long-secret";
  project.write("fairlead.json", {
    model: "fake/m",
    providers: { fake: fake.provider },
    policy: { allow: ["billing"] },
    remoteAgents: {
      billing: entry("BILLING_PASS"),
      crm: entry("CRM_PASS"),
      old: { ...entry("OLD_PASS"), disabled: true },
    },
  });

  const { code, stderr } = await project.run("run", "Refund 42", "--json");
  expect(code).toBe(0);
  expect(stderr).toMatch(/`crm` is disabled.*CRM_PASS/s);
  expect(stderr).not.toContain("OLD_PASS");
  expect(agent.requests.at(-1)).toMatchObject({
    method: "GetTask",
    headers: { authorization: "Bearer a-long-secret" },
  });

  const { checks, places } = (await project.run("doctor", "--json")).json;
  expect(checks).toContainEqual({
    name: "remote agent billing",
    status: "ok",
    message: `A2A 1.0 at ${agent.url}, 1 skill`,
  });
  expect(places.filter(({ kind }) => kind === "agent")).toMatchObject([
    { name: "billing", note: expect.stringContaining(agent.url) },
  ]);
});

test("a mistake in the config says where it is", async () => {
  expect(
    await mistakeIn({ "fairlead.json": JSON.stringify({ remoteAgents: { billing: { url: "billing.test" } } }) }),
  ).toMatch(/billing\.url.*http:\/\//s);
});

test("a misspelt key of a credential gets the closest", async () => {
  const billing = { url: "https://agent.test", auth: { type: "basic", username: "dana", pasword: "x" } };
  expect(await mistakeIn({ "fairlead.json": { remoteAgents: { billing } } })).toContain("Closest: `password`");
});

test.each([
  ["billing", { pollMS: 5 }, "Closest: `pollMs`"],
  ["billing", { updates: "streams" }, "Closest: `stream`"],
  ["billing", { timeoutMs: 0 }, "above 0"],
  ["billing", { allowedOrigins: ["https://agent.test/rpc"] }, "schemes with hosts"],
  ["billing", { auth: { type: "bearer", token: "" } }, "needs `token`"],
  ["two words", {}, "1 to 64 letters"],
])("%s with %j is refused", (name, options, message) => {
  expect(() => remoteAgent(name, { url: "https://agent.test", ...options })).toThrow(message);
});
