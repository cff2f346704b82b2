// `npm run bench`. docs/benchmark.md gives the method.
import { openLab } from "./harness/lab.ts";
import { parseOptions } from "./harness/options.ts";
import { measureConcurrent } from "./measurements/concurrent.ts";
import { measureSteps } from "./measurements/steps.ts";
import { targetLine } from "./report/section.ts";

const lab = await openLab(parseOptions(process.argv.slice(2)));
for (const [name, measure] of Object.entries({ steps: measureSteps, concurrent: measureConcurrent })) {
  if (!lab.options.measurements.includes(name)) continue;
  const { markdown, targets } = await measure(lab);
  console.log(`${markdown}\n\n${targets.map(targetLine).join("\n")}\n`);
}
lab.close();
