// `npm run bench`. docs/benchmark.md gives the method. The report goes to stdout, and progress to stderr.
import { writeFileSync } from "node:fs";
import { type Lab, openLab } from "./harness/lab.ts";
import { installPeers } from "./harness/npm.ts";
import { type Measurement, type Options, parseOptions, USAGE } from "./harness/options.ts";
import { measureConcurrent } from "./measurements/concurrent.ts";
import { measureCrash } from "./measurements/crash.ts";
import { measureImport } from "./measurements/import.ts";
import { measureInstall } from "./measurements/install.ts";
import { measureSteps } from "./measurements/steps.ts";
import { paragraphs, type Section, targetLine } from "./report/section.ts";
import { describeSetting } from "./report/setting.ts";

const MEASURE: Record<Measurement, (lab: Lab) => Promise<Section>> = {
  steps: measureSteps,
  concurrent: measureConcurrent,
  import: measureImport,
  install: measureInstall,
  crash: measureCrash,
};

const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

try {
  const options = parseOptions(process.argv.slice(2));
  if (options.help) console.log(USAGE);
  else await bench(options);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 2;
}

async function bench(options: Options): Promise<void> {
  const contenders = options.measurements.every((name) => name === "install") ? [] : options.contenders;
  const lab = await openLab(options);
  // A store can hold hundreds of megabytes, so it goes even on Ctrl-C.
  process.on("exit", () => lab.close()).on("SIGINT", () => process.exit(130));
  if (contenders.some(({ peer }) => peer)) await installPeers();

  const setting = describeSetting(contenders);
  console.log(`${setting}\n`);
  const sections: Record<string, Section> = {};
  for (const name of options.measurements) sections[name] = await measure(lab, name);

  const targets = Object.values(sections).flatMap((section) => section.targets);
  const failures = Object.values(sections).flatMap((section) => section.failures);
  const failureLines = failures.map((failure) => `- FAILED: ${failure}`);
  console.log(paragraphs("### Targets", targets.map(targetLine).join("\n"), failureLines.join("\n")));
  if (options.json) writeFileSync(options.json, JSON.stringify({ setting, ...sections }, null, 2));
  if (failures.length > 0) process.exitCode = 1;
}

/** One that breaks does not cost the others their figures. */
async function measure(lab: Lab, name: Measurement): Promise<Section> {
  const start = performance.now();
  console.error(`Measuring ${name}`);
  const section = await MEASURE[name](lab).catch((error: unknown): Section => {
    return { markdown: "", targets: [], failures: [`${name}: ${messageOf(error)}`], data: null };
  });
  console.error(`Measured ${name} in ${Math.round((performance.now() - start) / 1000)} s`);
  console.log(`${section.markdown}\n`);
  return section;
}
