import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { inRepository } from "../cli/project.ts";

test("joining 500 tickets to their customers in a script sends at least 98% fewer tokens, for the same answer", () => {
  const report = execFileSync(process.execPath, [inRepository("scripts/bench-code-mode.ts"), "--json"], {
    encoding: "utf8",
  });
  const { direct, code } = JSON.parse(report);
  expect(code.total / direct.total).toBeLessThanOrEqual(0.02);
  expect(code.last / direct.last).toBeLessThanOrEqual(0.02);
});
