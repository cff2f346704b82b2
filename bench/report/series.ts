import { runsIn, type Series, type Timings } from "../measurements/timings.ts";
import type { Timing } from "../worker/job.ts";

/** A series that broke or reached the cap has no figures, whatever its earlier rounds gave. */
export const isComplete = (series: Series) => !series.capped && !series.failure;

export function samplesOf({ series }: Timings, name: string): Timing[] {
  return series.find((one) => one.contender.name === name && isComplete(one))?.samples ?? [];
}

/** Each round's figure over the floor's in the same round. */
export function overFloor(timings: Timings, samples: Timing[], read: (sample: Timing) => number): number[] {
  const floor = samplesOf(timings, "floor");
  return samples.flatMap((sample, round) => (floor[round] ? [read(sample) / read(floor[round])] : []));
}

export function whyIncomplete({ load }: Timings, { capped, failure }: Series): string {
  if (!capped) return `FAILED: ${failure}`;
  return `timed out after ${capped.calls} of ${runsIn(load) * load.steps} calls`;
}

export function failuresIn({ load, series }: Timings): string[] {
  return series.flatMap(({ contender, failure }) =>
    failure ? [`${contender.name}, ${runsIn(load)} x ${load.steps} steps: ${failure}`] : [],
  );
}
