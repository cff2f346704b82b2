import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { type Contender, CONTENDERS } from "./contenders.ts";
import { BENCH } from "./folders.ts";

const MEASUREMENTS = ["steps", "concurrent", "import", "install", "crash"] as const;
export type Measurement = (typeof MEASUREMENTS)[number];
const PEERS = CONTENDERS.filter(({ peer }) => peer).map(({ name }) => name);

const FLAGS = {
  peers: { type: "string" },
  steps: { type: "string", default: "10,100,500" },
  rounds: { type: "string", default: "5" },
  cap: { type: "string", default: "15" },
  budget: { type: "string", default: "4" },
  dir: { type: "string", default: resolve(BENCH, ".scratch") },
  json: { type: "string" },
  profile: { type: "string" },
  help: { type: "boolean" },
} as const;

export const USAGE = `npm run bench -- [${MEASUREMENTS.join("] [")}] [flags]

  --peers A,B       none, all, or some of ${PEERS.join(", ")}
  --steps N,M       the lengths of run (${FLAGS.steps.default})
  --rounds N        fresh processes for each figure (${FLAGS.rounds.default})
  --cap SECONDS     the most that one process's measured work may take (${FLAGS.cap.default})
  --budget SECONDS  a peer gets no more rounds of a figure once it has spent this on it (${FLAGS.budget.default})
  --dir FOLDER      where the stores go; it must be on a real disk (bench/.scratch)
  --json FILE       also write every sample there
  --profile FOLDER  write a CPU profile of each timing of Fairlead there, which slows it`;

export interface Options {
  help: boolean;
  measurements: readonly Measurement[];
  contenders: Contender[];
  steps: number[];
  rounds: number;
  capMs: number;
  budgetMs: number;
  folder: string;
  json?: string;
  profile?: string;
}

export function parseOptions(args: string[]): Options {
  const { values, positionals } = parseArgs({ args, options: FLAGS, allowPositionals: true });
  return {
    help: values.help ?? false,
    measurements: positionals.length > 0 ? among(MEASUREMENTS, positionals, "measurement") : MEASUREMENTS,
    contenders: chooseContenders(values.peers),
    steps: values.steps.split(",").map((steps) => count("steps", steps)),
    rounds: count("rounds", values.rounds),
    capMs: count("cap", values.cap) * 1000,
    budgetMs: count("budget", values.budget) * 1000,
    folder: resolve(values.dir),
    json: values.json,
    profile: values.profile && resolve(values.profile),
  };
}

/** The floor and Fairlead are always in. */
function chooseContenders(peers: string | undefined): Contender[] {
  if (peers === undefined) return CONTENDERS.filter(({ optional }) => !optional);
  if (peers === "all") return CONTENDERS;
  const names = peers === "none" ? [] : among(PEERS, peers.split(","), "peer");
  return CONTENDERS.filter(({ name, peer }) => !peer || names.includes(name));
}

function among<Name extends string>(known: readonly Name[], names: string[], kind: string): Name[] {
  const unknown = names.find((name) => !known.some((one) => one === name));
  if (unknown !== undefined) throw new Error(`There is no ${kind} "${unknown}". Choose from ${known.join(", ")}.`);
  return known.filter((name) => names.includes(name));
}

function count(flag: string, text: string): number {
  if (!/^[1-9]\d{0,3}$/.test(text)) throw new Error(`--${flag} takes a whole number from 1 to 9999, not "${text}".`);
  return Number(text);
}
