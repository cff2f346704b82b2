/** What a worker is to do. It is the process's only argument, as JSON. */
export interface Job {
  /** The driver's module, relative to bench/. */
  driver: string;
  variant?: string;
  baseUrl: string;
  folder: string;
  /** The time that the measured work may take. */
  capMs: number;
}

export interface TimedJob extends Job {
  warmUpUrl: string;
  steps: number;
  /** So many runs start together, in each of `batches` in turn. */
  atOnce: number;
  batches: number;
}

export interface Timing {
  /** If so, the other figures are those at the cap. */
  timedOut: boolean;
  calls: number;
  cpuMs: number;
  wallMs: number;
  peakBytes: number;
  diskBytes: number;
}

export interface KillPoint {
  /** A line of the ledger. */
  after: string;
  delayMs: number;
}

/** Without `kill`, it resumes the run that was killed. */
export interface CrashJob extends Job {
  kill?: KillPoint;
  /** The calls of a turn take different times, so that a kill finds some finished and some not. */
  durationsMs: number[];
}
