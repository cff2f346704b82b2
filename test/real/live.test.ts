import { describe } from "vitest";
import { BUILT_IN_PROVIDERS } from "../../src/models/built-in.ts";
import { testInvariants } from "./invariants.ts";

for (const [name, { keyVariables, defaultModel }] of Object.entries(BUILT_IN_PROVIDERS)) {
  if (keyVariables.length === 0) continue;
  const hasKey = keyVariables.some((variable) => process.env[variable]);
  if (!hasKey) process.stderr.write(`Skipping ${name}: ${keyVariables.join(" or ")} is not set.\n`);
  const model = process.env[`FAIRLEAD_LIVE_${name.toUpperCase()}`] || defaultModel;
  describe.runIf(hasKey)(`${name}/${model}`, () => {
    testInvariants({
      model: `${name}/${model}`,
      providers: { [name]: { models: { [model]: { maxOutputTokens: 4096 } } } },
    });
  });
}
