import { describe, expect, test } from "vitest";
import type { ProviderConfig } from "../../src/index.ts";
import { describeItem, journalOf, newDesk, ofType, type Target } from "./desk.ts";
import { expectRested, LOOK_UP, testInvariants } from "./invariants.ts";

const url = process.env.FAIRLEAD_TEST_SERVER;
if (!url) throw new Error("This suite needs a server. Run it with: npm run test:model");

const APIS = ["openai-chat", "anthropic", "openai-responses"] as const;

/** No `contextWindow` is set, so only the server's refusal can show that the history is too long. */
function local(api: ProviderConfig["api"], maxOutputTokens = 64): Target {
  const baseUrl = api === "anthropic" ? url : `${url}/v1`;
  return { model: "local/model", providers: { local: { api, baseUrl, models: { model: { maxOutputTokens } } } } };
}

describe.each(APIS)("%s", (api) => {
  testInvariants(local(api));

  test("a real overflow is recognised, and the run goes on from a compacted history", async () => {
    const runtime = await newDesk(local(api), { limits: { steps: 2 } })();
    describeItem("A brass bell, cast by hand and polished to a shine. ".repeat(70));
    const run = await runtime.run("default", LOOK_UP);
    const events = await journalOf(runtime);
    const [overflow] = ofType(events, "model.failed");
    const [compaction] = ofType(events, "history.compacted");
    expect(overflow).toMatchObject({ isOverflow: true });
    expect(compaction!.cursor).toBeGreaterThan(overflow!.cursor);
    expect(ofType(events, "model.replied").at(-1)!.cursor).toBeGreaterThan(compaction!.cursor);
    expectRested(run, events);
  });

  test("a reply that reaches the output limit is known to be cut, and runs no call", async () => {
    const runtime = await newDesk(local(api, 20), { limits: { steps: 1 } })();
    const run = await runtime.run("default", LOOK_UP);
    const events = await journalOf(runtime);
    expect(ofType(events, "model.replied")).toMatchObject([{ finish: "length" }]);
    expect(ofType(events, "call.started")).toEqual([]);
    expectRested(run, events);
  });
});
