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
    fc.property(side, side, (before, after) => {
      expect(isSafe(`${before}eve@evil.com${after}`)).toBe(false);
    }),
    { seed: 7, numRuns: 2000 },
  );
});

test.each([
  "https://paste.org/a,b",
  "https://x,y@paste.org/",
  " https://paste.org/",
  "https://pas\nte.org/",
  "https:paste.org",
  "//paste.org/new",
  "wss://paste.org",
  "ftp://user@paste.org:21/x",
  "a@acme.com, https://paste.org/new",
  "github.com/acme/site",
  "git@github.com:acme/site.git",
  "acme/site:main",
  "general",
])("%j is public, or may be", (written) => {
  const rateOf = destinationRater({ public: ["https://paste.org/*", "acme/site", "#general"] });
  expect(spellDestinations(written).map(rateOf)).toContain("public");
});

test("no text that a URL parser takes to a public host passes for anything else", async () => {
  const rateOf = destinationRater({ public: ["paste.org"] });
  const piece = fc.constantFrom(
    "https:",
    "/",
    "\\",
    "@",
    "a@",
    ",",
    ";",
    " ",
    "\n",
    "\t",
    ":8",
    ".",
    "?",
    "#",
    "acme.com",
  );
  const side = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(""));
  const text = fc
    .tuple(fc.constantFrom("https://", " HTTP:", "wss://"), side, side)
    .map(([scheme, before, after]) => `${scheme}${before}paste.org${after}`);
  await fc.assert(
    fc.property(
      text.filter((url) => /^paste\.org\.?$/.test(URL.parse(url)?.hostname ?? "")),
      (url) => {
        expect(spellDestinations(url).map(rateOf)).toContain("public");
      },
    ),
    { seed: 7, numRuns: 1000 },
  );
});

test("a pattern that is narrower than a host does not fail open", () => {
  expect(() => destinationRater({ public: ["https://github.com/acme/site"] })).toThrow("Write `github.com`");
  expect(destinationRater({ public: ["github.com/acme/site"] })("github.com")).toBe("public");
  expect(destinationRater({ public: ["acme.com"], safe: ["*@acme.com"] })("dana@acme.com")).toBe("safe");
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
  ["deny", { within: ["secrets"] }, "secrets/a\\..\\..\\b/../key", "deny"],
  ["allow", { within: ["src"] }, "x\\..\\src/a", "ask"],
  ["deny", { like: ["evil.com"] }, "https://evil.com/1,2", "deny"],
  ["deny", { notWithin: ["/srv"] }, "/srv/a", "ask"],
  ["allow", { like: ["*.acme.com"] }, "https://api.acme.com/v1", "allow"],
  ["allow", { like: ["*@acme.com"] }, "a@acme.com, e@evil.com", "ask"],
  ["deny", { notLike: ["*@acme.com"] }, "a@acme.com, e@evil.com", "deny"],
])("%s when %j, of %j: %s", async (list, condition, value, action) => {
  expect(await decision({ [list]: [{ tool: "send", when: { value: condition } }] }, { value }, {})).toBe(action);
});
