import { FairleadError } from "../../core/errors.ts";
import type { Confined, Control, Launch, SandboxOptions } from "../sandbox.ts";

/** One back end. */
export interface Driver {
  /** Rejects with `SandboxUnavailable` if the back end cannot be used here. */
  start(launch: Launch, options: SandboxOptions): Promise<Confined>;
  /** What a user should know about each control, given whether the probe found it enforced. */
  note(control: Control, enforced: boolean): string | undefined;
}

export class SandboxUnavailable extends FairleadError {
  readonly problem: string;
  readonly remedy: string;

  constructor(problem: string, remedy: string) {
    super("usage", `${problem} ${remedy}`);
    this.problem = problem;
    this.remedy = remedy;
  }
}

export const DEFAULT_LIMITS = { memoryMb: 4096, processes: 2048 };
