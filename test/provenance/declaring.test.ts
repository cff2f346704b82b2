import * as fc from "fast-check";
import { expect, test } from "vitest";
import { builtinTools, mcpServer, openApiTools, overrideTools, ToolError } from "../../src/index.ts";
import { destinationsIn } from "../../src/tools/provenance/destination.ts";
import { loadJson, project } from "../config/support.ts";
import { site } from "../shell/support.ts";
import { calls, open, spy } from "../support/runs.ts";
import { desk } from "./desk.ts";

const policy = { default: "allow", destinations: { safe: ["*@acme.com", "acme/*", "*.acme.com"] } };

/** The destinations that a call is asked about, in a run that holds both labels. */
async function askedAbout(call, tools, options = { policy }) {
  const { ticket, customers } = desk("Hello").tools;
  const { start } = await open([calls("ticket", "customers"), calls(call), "Done"], {
    tools: [{ ticket, customers }, tools],
    ...options,
  });
  return (await start()).waits.flatMap(({ outward }) => outward.destinations);
}

const MAIL = ["to", "cc", "bcc"];
const REPO = "{{input.owner}}/{{input.repo}}";

test.each([
  [MAIL, { to: "A@acme.com", cc: null }, []],
  [MAIL, { to: ["a@acme.com"], bcc: ["b@acme.com", "e@out.example"] }, ["e@out.example"]],
  [MAIL, { to: "a@acme.com, e@out.example" }, ["e@out.example"]],
  [MAIL, { to: "a@acme.com", cc: { address: "e@out.example" } }, ["?"]],
  [MAIL, { to: ["a@acme.com", 7] }, ["?"]],
  [MAIL, {}, ["?"]],
  ["to.email", { to: [{ email: "a@acme.com" }, { email: "e@out.example" }] }, ["e@out.example"]],
  ["to.email", { to: [{ email: "a@acme.com" }, { id: 4 }] }, ["?"]],
  ["to.email", { to: [{ email: "a@acme.com" }, "e@out.example"] }, ["?"]],
  [REPO, { owner: "acme", repo: "app" }, []],
  [REPO, { owner: "out", repo: "app" }, ["out/app"]],
  [REPO, { owner: "acme", repo: 7 }, ["?"]],
  [REPO, { owner: "acme", repo: ".." }, ["?"]],
  [REPO, { owner: "acme" }, ["?"]],
  ["https://{{input.team}}.acme.com", { team: "a" }, []],
  ["https://{{input.team}}.acme.com", { team: "b.acme.com/" }, ["?"]],
  [["to", "{{input.cc}}"], { to: "a@acme.com" }, []],
])("the destination %j of %j asks about %j", async (destination, input, asked) => {
  expect(await askedAbout(["send", input], overrideTools({ send: spy() }, { send: { destination } }))).toEqual(asked);
});

function outcomeOf(to) {
  try {
    return destinationsIn(["to"], { to });
  } catch (error) {
    return error.message;
  }
}

test("a path gives every text under its argument, or throws", async () => {
  const textsIn = (value) => (Array.isArray(value) ? value.flatMap(textsIn) : [value]);
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(fc.string(), fc.jsonValue({ maxDepth: 1 }), fc.array(tie("value"), { maxLength: 3 })),
  }));
  await fc.assert(
    fc.property(
      value.filter((each) => each !== null),
      (to) => {
        const isText = textsIn(to).every((each) => typeof each === "string");
        expect(outcomeOf(to)).toEqual(isText ? textsIn(to) : "A destination is not text.");
      },
    ),
    { seed: 7 },
  );
});

test.each([
  [{ destination: "a@acme.com/x" }, /path of an argument/],
  [{ destination: [] }, /at least one/],
  [{ destination: "{{output.to}}" }, /cannot start with `output`/],
  [{ private: "yes" }, /true or false/],
  [{ fallback: ["a", ""] }, /list of names/],
  [{ fingerprint: { tool: "send" } }, /its own look-up/],
  [{ preview: { tool: "get", outpt: "a" } }, /`output`/],
])("the override %j is refused", (override, message) => {
  expect(() => overrideTools({}, { send: override })).toThrow(message);
});

test("overrides make a read outward, and a write not", async () => {
  const tools = overrideTools(
    { search: spy({ effect: "read" }), log: spy() },
    { search: { outward: true }, log: { outward: false } },
  );
  expect([await askedAbout("search", tools), await askedAbout("log", tools)]).toEqual([["tool:search"], []]);
});

test("a look-up gives the preview, and a change in the fingerprint asks again", async () => {
  const pull = { head: { sha: "a1" }, diff: "+ one", views: 0 };
  const [merge, get] = [spy(), spy({ execute: () => JSON.stringify({ ...pull, views: pull.views++ }) })];
  const call = { tool: "get", input: { id: "{{input.id}}" } };
  const tools = overrideTools(
    { merge, get },
    { "*": { fingerprint: { ...call, output: "head.sha" }, preview: { ...call, output: "diff" } } },
  );
  const { start, runtime } = await open([calls(["merge", { id: 3 }]), "Done"], { tools });
  const first = await start();
  expect([first.waits[0].preview, get.inputs[0]]).toEqual(["+ one", { id: 3 }]);
  Object.assign(pull, { head: { sha: "b2" }, diff: "+ two" });
  const second = await runtime.approve(first.waits[0].id);
  expect([second.waits[0].preview, merge.inputs]).toEqual(["+ two", []]);
  expect([(await runtime.approve(second.waits[0].id)).status, merge.inputs]).toEqual(["done", [{ id: 3 }]]);
});

test("a list of fallbacks is tried until one works", async () => {
  const down = () => spy({ effect: "read", execute: () => Promise.reject(new ToolError("Down.")) });
  const tools = overrideTools(
    { a: down(), b: down(), c: spy({ effect: "read", execute: () => "from c" }) },
    { a: { fallback: ["b", "c"] } },
  );
  expect((await (await open([], { tools })).runtime.call("desk", "a")).text).toBe("from c");
});

test("an API's write goes to its host, and its reads too if it is declared outward", async () => {
  const { host, url } = await site();
  const paths = { "/notes": { get: { operationId: "list" }, post: { operationId: "add" } } };
  const spec = `${project({ "api.json": { openapi: "3.1.0", servers: [{ url }], paths } })}/api.json`;
  const asked = (name, options) => askedAbout(name, openApiTools("api", { spec, ...options }));
  expect([await asked("api__add"), await asked("api__list")]).toEqual([[host], []]);
  expect([await asked("api__add", { outward: false }), await asked("api__list", { outward: true })]).toEqual([
    [],
    [host],
  ]);

  const { start } = await open([calls("api__list"), calls("api__add"), "Done"], {
    tools: openApiTools("api", { spec, private: true }),
    policy,
  });
  expect((await start()).waits[0].reason).toMatch(/private data from `api__list`, and untrusted text from `api__list`/);
  expect(() => openApiTools("api", { spec, private: 1 })).toThrow(/`private`: It must be true or false/);
  expect(() => mcpServer("crm", { command: "x", untrusted: "no" })).toThrow(/`untrusted` to be true or false/);
});

test("web_fetch is outward to its host, which is safe where the config's allowlist names it", async () => {
  const { host, url, requests } = await site();
  const fetching = ["web_fetch", { url: `${url}?a=1,2` }];
  const tools = builtinTools({ use: ["web"], sandbox: { allowedHosts: [host] } });
  expect([await askedAbout(fetching, tools), requests.length]).toEqual([[host], 0]);

  const { agents } = await loadJson({
    sandbox: { allowedHosts: [host, "*.example.com"] },
    policy: { destinations: { safe: ["a"], public: ["b"] } },
    agents: { other: { policy: { destinations: { safe: [], public: ["c"] } } } },
  });
  expect(agents.map((each) => each.policy.destinations)).toEqual([
    { safe: ["a", host], public: ["b"] },
    { safe: [host], public: ["b", "c"] },
  ]);
  expect([await askedAbout(fetching, tools, { policy: agents[0].policy }), requests.length]).toEqual([[], 1]);
});
