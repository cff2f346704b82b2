// The outside world of a crash trial: a file that the tool writes to, and that no runtime knows of.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const ledgerIn = (folder: string) => join(folder, "ledger.txt");
/** This line is the effect. */
export const began = (item: string) => `began ${item}`;
export const ended = (item: string) => `ended ${item}`;

export function readLedger(folder: string): string[] {
  return existsSync(ledgerIn(folder)) ? readFileSync(ledgerIn(folder), "utf8").split("\n").filter(Boolean) : [];
}

/** Counts of calls. The first two are as the kill left them, and the others as the resumed run did. */
export interface Tally {
  inFlight: number;
  finished: number;
  inFlightRepeated: number;
  finishedRepeated: number;
  lost: number;
}

export function tally(items: string[], atKill: string[], atEnd: string[]): Tally {
  const effectsOf = (item: string) => atEnd.filter((line) => line === began(item)).length;
  const finished = items.filter((item) => atKill.includes(ended(item)));
  const inFlight = items.filter((item) => atKill.includes(began(item)) && !finished.includes(item));
  return {
    inFlight: inFlight.length,
    finished: finished.length,
    inFlightRepeated: inFlight.filter((item) => effectsOf(item) > 1).length,
    finishedRepeated: finished.filter((item) => effectsOf(item) > 1).length,
    lost: items.filter((item) => effectsOf(item) === 0).length,
  };
}
