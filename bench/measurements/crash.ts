import type { Lab } from "../harness/lab.ts";
import { paragraphs, type Section, table } from "../report/section.ts";
import type { KillPoint } from "../worker/job.ts";
import { began, ended, type Tally } from "../worker/ledger.ts";
import { itemOf } from "../worker/tools.ts";
import { killRun, resumeRun, type Trial } from "./trials.ts";

const KILL_POINTS: KillPoint[] = [
  { after: began(itemOf(0)), delayMs: 0 },
  { after: began(itemOf(0)), delayMs: 100 },
  { after: ended(itemOf(0)), delayMs: 100 },
  { after: ended(itemOf(1)), delayMs: 100 },
  { after: began(itemOf(3)), delayMs: 0 },
  { after: ended(itemOf(4)), delayMs: 100 },
];
/** Few, so that each runtime has a core with which to store a result before the kill. */
const KILLS_AT_ONCE = 2;
const RESUMES_AT_ONCE = 4;
const HEADER = [
  "Runtime",
  "Runs that finished",
  "Calls in flight, repeated",
  "Finished calls, repeated",
  "Calls lost",
  "Calls reported to the model as cut off",
];

const sum = (trials: Trial[], count: keyof Tally | "withheld") => trials.reduce((all, trial) => all + trial[count], 0);
const finishedOf = (trials: Trial[]) => `${trials.filter(({ failure }) => !failure).length} of ${trials.length}`;

export async function measureCrash(lab: Lab): Promise<Section> {
  const { contenders } = lab.options;
  const kills = contenders
    .filter(({ durable }) => durable)
    .flatMap((contender) => KILL_POINTS.map((kill) => ({ contender, kill })));
  // Every kill comes before any resume, so that the claims of dead processes lapse meanwhile.
  const killed = await inLanes(KILLS_AT_ONCE, kills, ({ contender, kill }) => killRun(lab, contender, kill));
  const trials = await inLanes(RESUMES_AT_ONCE, killed, resumeRun);
  const trialsOf = (name: string) => trials.filter((trial) => trial.name === name);

  const rows = contenders.map(({ name, durable }) => {
    return [name, ...(durable ? cellsOf(trialsOf(name)) : ["loses the run: it stores nothing"])];
  });
  const ours = trialsOf("fairlead");
  const [repeated, lost] = [sum(ours, "inFlightRepeated") + sum(ours, "finishedRepeated"), sum(ours, "lost")];
  return {
    markdown: paragraphs("### Killed in a tool, then resumed", table(HEADER, rows)),
    targets: [
      {
        goal: "every killed run finishes, with no effect repeated or lost",
        isMet: repeated + lost === 0 && ours.every(({ failure }) => !failure),
        found: `${finishedOf(ours)} finished, ${repeated} repeated, ${lost} lost`,
      },
    ],
    failures: trials.flatMap(({ name, kill, failure }) => {
      return failure ? [`${name}, killed ${kill.delayMs} ms after it ${kill.after}: ${failure}`] : [];
    }),
    data: trials,
  };
}

function cellsOf(trials: Trial[]): (string | number)[] {
  return [
    finishedOf(trials),
    `${sum(trials, "inFlightRepeated")} of ${sum(trials, "inFlight")}`,
    `${sum(trials, "finishedRepeated")} of ${sum(trials, "finished")}`,
    sum(trials, "lost"),
    sum(trials, "withheld"),
  ];
}

async function inLanes<In, Out>(lanes: number, inputs: In[], work: (input: In) => Promise<Out>): Promise<Out[]> {
  const outputs: Out[] = [];
  const queue = inputs.entries();
  async function lane(): Promise<void> {
    for (const [index, input] of queue) outputs[index] = await work(input);
  }
  await Promise.all(Array.from({ length: lanes }, lane));
  return outputs;
}
