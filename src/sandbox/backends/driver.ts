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

const ALLOW_NAMESPACES =
  "It needs unprivileged user namespaces. On Ubuntu 24.04 and later AppArmor restricts them: give bwrap a profile " +
  "with `userns,`, or run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`. Elsewhere check " +
  '`sysctl user.max_user_namespaces`; a container must allow them too. Or set sandbox.backend to "oci".';

/** For a back end that runs bwrap, given what it printed. */
export function couldNotStart(name: string, stderr: string): SandboxUnavailable {
  const isRestricted = process.platform === "linux" && /namespace|uid map|RTM_NEW|not permitted/i.test(stderr);
  return new SandboxUnavailable(
    `${name} could not start a sandbox: ${stderr.replace(/\.?$/, ".")}`,
    isRestricted ? ALLOW_NAMESPACES : "Mend what it names, or choose another sandbox.backend.",
  );
}
