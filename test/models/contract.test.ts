import { describe, expect, test } from "vitest";
import { loadModel } from "../../src/models/providers.ts";
import { modelContract, type ModelSubject } from "../../src/testing/contracts/model.ts";
import { fakeAnthropic } from "../../src/testing/fakes/index.ts";
import { bridged, claude as aiSdkClaude } from "./ai-sdk/support.ts";
import { ADAPTERS, modelOn } from "./harness.ts";

/** What is sent depends on the model's name too. */
function claude(name: string): ModelSubject {
  const models = { [name]: { strict: true } };
  return {
    name,
    start: fakeAnthropic,
    load: ({ provider }) => loadModel(`fake/${name}`, { fake: { ...provider, models } }, {}),
  };
}

const SUBJECTS: ModelSubject[] = [
  ...ADAPTERS.map(({ api, start }) => ({ name: api, start, load: modelOn })),
  // The bridge, on a real AI SDK provider.
  { name: "ai-sdk", start: fakeAnthropic, load: (fake) => bridged(aiSdkClaude(fake)) },
];

/** These change hands only with the first two of the others: every pair of them would add little but time. */
const VARIANTS: ModelSubject[] = [claude("claude-sonnet-5-5"), claude("claude-haiku-4-5")];

// F2, F4, F5 and F21 are among the cases.
describe.each([...SUBJECTS, ...VARIANTS])("$name", (subject) => {
  const others = SUBJECTS.includes(subject) ? SUBJECTS : SUBJECTS.slice(0, 2);
  test.each(modelContract(subject, others))("$name", (each) => expect(each.run()).resolves.toBeUndefined());
});
