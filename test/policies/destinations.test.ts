import * as fc from "fast-check";
import { expect, test } from "vitest";
import { spellDestinations } from "../../src/core/gate/outward-guard.ts";
import { agent, createRuntime } from "../../src/index.ts";
import { destinationRater } from "../../src/policies/destinations.ts";
import { spy } from "../support/runs.ts";

const rate = destinationRater({
  safe: ["*@acme.com", "acme/*", "docs.acme.com", "tool:crm__*"],
  public: ["acme/site"],
});
const isSafe = (written) => spellDestinations(written).every((destination) => rate(destination) === "safe");

test.each(["Dana@ACME.com", "Dana Ng <dana@acme.com>; lee@acme.com", "acme/api", "https://docs.acme.com:8443/a?b=c"])(
  "%s is safe",
  (written) => expect(isSafe(written)).toBe(true),
);

test.each([
  "eve@evil.com, dana@acme.com",
  "eve@evil.com dana@acme.com",
  "eve@evil.com\ndana@acme.com",
  "dana@acme.com <eve@evil.com>",
  "eve@evil.com <dana@acme.com>",
  '"eve@evil.com"@acme.com',
  "eve%evil.com@acme.com",
  "dana@acme.com.evil.com",
  "dana@\u0430cme.com",
  "acme/..",
  "acme/api/../../evil/x",
  "acme/site",
  "acme/Site.git",
  "https://docs.acme.com@evil.com/",
  "https://evil.com/@acme.com",
  "https://docs.acme.com\\@evil.com",
  "tool:crm__x",
])("%j is not", (written) => expect(isSafe(written)).toBe(false));

test("no text that holds an outside address is safe", async () => {
  const piece = fc.constantFrom("a@acme.com", "@acme.com", "acme/", " ", ",", "<", ">", '"', "\n", "/", "@", ":", "x");
  const side = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(""));
  await fc.assert(
    fc.property(side, side, (before, after) => !isSafe(`${before}eve@evil.com${after}`)),
    { seed: 7, numRuns: 2000 },
  );
});

async function decision(policy, input, options = { destination: ({ to }) => to }) {
  await using runtime = await createRuntime({ store: ":memory:" });
  const { status } = await runtime.call(agent({ name: "a", tools: { send: spy(options) }, policy }), "send", input);
  return { done: "allow", waiting: "ask", failed: "deny" }[status];
}

test.each([
  [{ allow: [{ tool: "send", to: ["*@acme.com"] }] }, ["a@acme.com", "b@acme.com"], "allow"],
  [{ allow: [{ tool: "send", to: ["*@acme.com"] }] }, ["a@acme.com", "e@evil.com"], "ask"],
  [{ allow: [{ tool: "send", to: ["*@acme.com"] }] }, [], "ask"],
  [{ deny: [{ tool: "*", notTo: ["*@acme.com"] }] }, ["a@acme.com", "e@evil.com"], "deny"],
  [{ deny: [{ tool: "*", notTo: ["*@acme.com"] }] }, "a@acme.com", "ask"],
  [{ deny: [{ tool: "send", to: ["ceo@acme.com"] }] }, "CEO+x@acme.com.", "deny"],
  [{ deny: [{ tool: "send", to: ["ceo@acme.com"] }] }, 7, "deny"],
])("the rules %j, on a call to %j, %s", async (policy, to, action) => {
  expect(await decision(policy, { to })).toBe(action);
});

test("a rule on destinations does not fail open for a tool that names none", async () => {
  expect(await decision({ deny: [{ tool: "send", to: ["*@evil.com"] }] }, {}, {})).toBe("deny");
  expect(await decision({ allow: [{ tool: "send", notTo: ["*@evil.com"] }] }, {}, {})).toBe("ask");
});

test.each([
  ["allow", { within: ["src"] }, "./src/a/../b.ts", "allow"],
  ["allow", { within: ["src"] }, "src/../.env", "ask"],
  ["allow", { within: ["src"] }, "src2/a", "ask"],
  ["allow", { within: ["."] }, "../a", "ask"],
  ["allow", { within: ["."] }, "a", "allow"],
  ["deny", { within: ["secrets"] }, "a\\..\\Secrets\\key", "deny"],
  ["deny", { within: ["secrets"] }, "/project/secrets/key", "deny"],
  ["deny", { notWithin: ["/srv"] }, "/srv/a", "ask"],
  ["allow", { like: ["*.acme.com"] }, "https://api.acme.com/v1", "allow"],
  ["allow", { like: ["*@acme.com"] }, "a@acme.com, e@evil.com", "ask"],
  ["deny", { notLike: ["*@acme.com"] }, "a@acme.com, e@evil.com", "deny"],
])("%s when %j, of %j: %s", async (list, condition, value, action) => {
  expect(await decision({ [list]: [{ tool: "send", when: { value: condition } }] }, { value }, {})).toBe(action);
});
