// What labels add to a shell command, by how many files have one. Usage: node scripts/bench-labels.ts
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Labels } from "../src/core/labels.ts";
import { WorkspaceLabels } from "../src/tools/provenance/workspace-labels.ts";

const ROUNDS = 201;
const BOTH: Labels = [
  { kind: "private", source: "customers" },
  { kind: "untrusted", source: "ticket" },
];

for (const files of [0, 10, 1000]) {
  const workspace = realpathSync(mkdtempSync(join(tmpdir(), "fairlead-bench-")));
  const place = { workspace, stateDir: join(workspace, ".fairlead") };
  for (let index = 0; index < files; index++) new WorkspaceLabels(place).willWrite(join(workspace, `${index}`), BOTH);
  // The steps of `asCommand`, without its entry in the journal.
  const times = Array.from({ length: ROUNDS }, () => {
    const start = performance.now();
    const labels = new WorkspaceLabels(place);
    labels.mayWriteAnywhere(labels.ofAll([]));
    labels.ofAll([]);
    return performance.now() - start;
  });
  console.log(`${files} labelled files: ${times.toSorted((a, b) => a - b)[ROUNDS >> 1]?.toFixed(2)} ms`);
  rmSync(workspace, { recursive: true });
}
