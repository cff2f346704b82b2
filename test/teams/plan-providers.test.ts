import { expect, test } from "vitest";
import { agent, createRuntime } from "../../src/index.ts";
import { plan } from "../../src/teams/plan/index.ts";
import { fakeAnthropic, fakeGemini, fakeOpenAiChat, fakeOpenAiResponses } from "../../src/testing/fakes/index.ts";
import { draft, reader, step } from "./plan-support.ts";

test.each(Object.entries({ fakeAnthropic, fakeGemini, fakeOpenAiChat, fakeOpenAiResponses }))(
  "%s takes the planner's schema, and its continued conversation",
  async (_, start) => {
    await using fake = await start([draft([step("a", "fnd")]), draft([step("a", "find")])]);
    const desk = agent({
      name: "desk",
      model: "fake/model",
      handOver: "plan",
      tools: { find: reader(), plan: plan() },
    });
    await using runtime = await createRuntime({
      agents: [desk],
      store: ":memory:",
      providers: { fake: fake.provider },
    });
    expect([(await runtime.run(desk, "go")).text, fake.refusals]).toEqual(["ok", []]);
    expect(JSON.stringify(fake.requests[0].body)).not.toContain('"strict":false');
  },
);
