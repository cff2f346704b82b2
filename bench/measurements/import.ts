import { spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import type { Contender } from "../harness/contenders.ts";
import { BENCH, CHECKOUT } from "../harness/folders.ts";
import type { Lab } from "../harness/lab.ts";
import { environmentAt, errorIn } from "../harness/spawn.ts";
import { spread } from "../report/figures.ts";
import { judge, paragraphs, type Section, table } from "../report/section.ts";

/** Fairlead's figure is judged, and is small beside the noise of starting a process. */
const OUR_SAMPLES_A_ROUND = 3;

interface Imports {
  entry: string;
  addedMs: number[];
  failure?: string;
}

export async function measureImport(lab: Lab): Promise<Section> {
  const { contenders } = lab.options;
  const all = contenders
    .filter((contender) => contender === contenders.find(({ entry }) => entry === contender.entry))
    .flatMap((contender) => (contender.entry ? [timeImports(lab, contender, contender.entry)] : []));
  const rows = all.map(({ entry, addedMs, failure }) => {
    return [`\`${entry}\``, ...(failure ? [`FAILED: ${failure}`] : [addedMs.length, spread(addedMs)])];
  });
  const ours = all.find(({ entry }) => entry === "fairlead")?.addedMs ?? [];
  return {
    markdown: paragraphs("### Import", table(["Module", "Samples", "Wall ms added to an empty process"], rows)),
    targets: [judge("importing `fairlead` adds at most 100 ms", ours, " ms", (ms) => ms <= 100)],
    failures: all.flatMap(({ entry, failure }) => (failure ? [`${entry}: ${failure}`] : [])),
    data: all,
  };
}

function timeImports(lab: Lab, { peer, driver }: Contender, entry: string): Imports {
  const { rounds, capMs } = lab.options;
  // In the checkout, "fairlead" resolves through the package's own exports.
  const cwd = peer ? dirname(join(BENCH, driver)) : CHECKOUT;
  const options = { cwd, env: environmentAt(lab.newFolder()), timeout: capMs, encoding: "utf8" } as const;

  function lifetimeMs(code: string): number {
    const start = performance.now();
    const { status, stderr, error } = spawnSync(process.execPath, ["--input-type=module", "--eval", code], options);
    if (status !== 0) throw error ?? new Error(errorIn(stderr) ?? `it ended with ${status}`);
    return performance.now() - start;
  }

  const importing = `import ${JSON.stringify(entry)};`;
  try {
    // The first import reads the files from disk, and is not counted.
    lifetimeMs(importing);
    const length = peer ? Math.ceil(rounds / 2) : rounds * OUR_SAMPLES_A_ROUND;
    return { entry, addedMs: Array.from({ length }, () => lifetimeMs(importing) - lifetimeMs(";")) };
  } catch (error) {
    return { entry, addedMs: [], failure: error instanceof Error ? error.message : String(error) };
  }
}
