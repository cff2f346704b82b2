import type { Lab } from "../harness/lab.ts";
import { figure, MIB, spread } from "../report/figures.ts";
import { judge, paragraphs, type Section, table } from "../report/section.ts";
import { failuresIn, isComplete, overFloor, samplesOf, whyIncomplete } from "../report/series.ts";
import type { Timing } from "../worker/job.ts";
import { timeRounds } from "./timings.ts";

const LOAD = { steps: 10, atOnce: 200, batches: 1 };
const rateOf = ({ wallMs }: Timing) => (LOAD.atOnce / wallMs) * 1000;
const peakOf = ({ peakBytes }: Timing) => peakBytes / MIB;

export async function measureConcurrent(lab: Lab): Promise<Section> {
  const timings = await timeRounds(lab, LOAD);
  const rows = timings.series.map((series) => {
    const { contender, samples, capped } = series;
    if (!isComplete(series)) {
      const bounds = capped ? [`under ${figure(rateOf(capped))}`, "", `${figure(peakOf(capped))} by then`] : [];
      return [contender.name, whyIncomplete(timings, series), ...bounds];
    }
    const columns = [samples.map(rateOf), overFloor(timings, samples, rateOf), samples.map(peakOf)];
    return [contender.name, samples.length, ...columns.map(spread)];
  });
  const ours = samplesOf(timings, "fairlead");
  const label = `${LOAD.atOnce} runs at once`;
  return {
    markdown: paragraphs(
      `### ${label}, of ${LOAD.steps} steps each`,
      table(["Runtime", "Rounds", "Runs a second", "Rate, x floor", "Peak MiB"], rows),
    ),
    targets: [
      judge(`${label} at half the floor's rate or more`, overFloor(timings, ours, rateOf), "x", (rate) => rate >= 0.5),
      judge(`${label} in at most 320 MiB`, ours.map(peakOf), " MiB", (peak) => peak <= 320),
    ],
    failures: failuresIn(timings),
    data: timings,
  };
}
