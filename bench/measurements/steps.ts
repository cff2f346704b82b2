import type { Lab } from "../harness/lab.ts";
import { figure, MB, median, spread } from "../report/figures.ts";
import { judge, paragraphs, type Section, table, type Target } from "../report/section.ts";
import { failuresIn, isComplete, overFloor, samplesOf, whyIncomplete } from "../report/series.ts";
import type { Timing } from "../worker/job.ts";
import { requestsIn, runsIn, type Series, timeRounds, type Timings } from "./timings.ts";

/** A short run is repeated until it has made this many calls, to lift it out of the noise. */
const LEAST_CALLS = 50;
const DISK_TARGET_STEPS = 500;
const HEADER = ["Runtime", "Rounds", "CPU ms a step", "CPU, x floor", "Wall ms a step", "MB on disk, a run"];

const cpuOf = (sample: Timing) => sample.cpuMs;

export async function measureSteps(lab: Lab): Promise<Section> {
  const all: Timings[] = [];
  for (const steps of lab.options.steps) {
    all.push(await timeRounds(lab, { steps, atOnce: 1, batches: Math.ceil(LEAST_CALLS / steps) }));
  }
  const tables = all.flatMap((timings) => {
    const rows = timings.series.map((series) => rowOf(timings, series));
    return [`### ${timings.load.steps} steps`, table(HEADER, rows)];
  });
  return {
    markdown: paragraphs(...tables),
    targets: [
      ...all.map((timings) => withinFloor(timings, 1.5, "CPU")),
      ...all.flatMap(belowPeers),
      ...all.filter(({ load }) => load.steps === DISK_TARGET_STEPS).map(smallOnDisk),
      ...all.map((timings) => withinFloor(timings, 0.9, "the further goal, CPU")),
    ],
    failures: all.flatMap(failuresIn),
    data: all,
  };
}

function rowOf(timings: Timings, series: Series): (string | number)[] {
  const { contender, samples, capped } = series;
  const perStep = (ms: number) => ms / requestsIn(timings.load);
  const onDisk = ({ diskBytes }: Timing) => diskBytes / runsIn(timings.load) / MB;
  if (capped) {
    const bounds = [perStep(capped.cpuMs), ratioOf(timings, series), perStep(capped.wallMs)];
    const disk = contender.durable ? `${figure(onDisk(capped))} by then, unclosed` : "";
    return [contender.name, whyIncomplete(timings, series), ...bounds.map(lowerBound), disk];
  }
  if (!isComplete(series)) return [contender.name, whyIncomplete(timings, series)];
  return [
    contender.name,
    samples.length,
    spread(samples.map(({ cpuMs }) => perStep(cpuMs))),
    spread(overFloor(timings, samples, cpuOf)),
    spread(samples.map(({ wallMs }) => perStep(wallMs))),
    contender.durable ? spread(samples.map(onDisk)) : "",
  ];
}

const lowerBound = (value: number) => (Number.isNaN(value) ? "" : `over ${figure(value)}`);

/** CPU as a multiple of the floor's. At the cap it is a lower bound: as if the remaining steps were free. */
function ratioOf(timings: Timings, { samples, capped, failure }: Series): number {
  if (failure) return NaN;
  if (capped) return capped.cpuMs / median(samplesOf(timings, "floor").map(cpuOf));
  return median(overFloor(timings, samples, cpuOf));
}

const ourRatios = (timings: Timings) => overFloor(timings, samplesOf(timings, "fairlead"), cpuOf);

function withinFloor(timings: Timings, most: number, label: string): Target {
  const goal = `${label} at ${timings.load.steps} steps at most ${most}x the floor`;
  return judge(goal, ourRatios(timings), "x", (ratio) => ratio <= most);
}

function belowPeers(timings: Timings): Target[] {
  const peers = timings.series
    .filter(({ contender }) => contender.peer)
    .map((series) => ({ series, ratio: ratioOf(timings, series) }));
  const nearest = peers.find(({ ratio }) => Number.isNaN(ratio)) ?? peers.toSorted((a, b) => a.ratio - b.ratio).at(0);
  if (!nearest) return [];
  const { series, ratio } = nearest;
  const theirs = Number.isNaN(ratio) ? "no figure" : `${series.capped ? "over " : ""}${figure(ratio)}x`;
  const goal = `CPU at ${timings.load.steps} steps below every peer (${peers.length} run)`;
  return [judge(goal, ourRatios(timings), `x, against ${theirs} for ${series.contender.name}`, (ours) => ours < ratio)];
}

function smallOnDisk(timings: Timings): Target {
  const sizes = samplesOf(timings, "fairlead").map(({ diskBytes }) => diskBytes / MB);
  return judge(`${DISK_TARGET_STEPS} steps in at most 2 MB on disk after close`, sizes, " MB", (size) => size <= 2);
}
