import { test } from "vitest";
import { localEngine } from "../../src/engines/local.ts";
import { systemClock } from "../../src/runtime/system-clock.ts";
import { engineContract } from "../../src/testing/contracts/engine.ts";

/* oxlint-disable vitest/expect-expect, vitest/valid-title -- the contract's cases name themselves, and assert with node:assert */

for (const requirement of engineContract(() => localEngine(systemClock)))
  test(requirement.name, () => requirement.run());
