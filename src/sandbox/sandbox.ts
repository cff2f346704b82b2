import type { Readable, Writable } from "node:stream";
import type { Boundary } from "./boundary.ts";
import type { EgressProxy, EgressRules } from "./egress/types.ts";

export type Backend = "bubblewrap" | "oci" | "sandbox-runtime" | "host";

/** What a user says about the sandbox. */
export interface SandboxOptions extends EgressRules {
  /** `bubblewrap` on Linux and `sandbox-runtime` on macOS by default. `host` confines nothing, and is never chosen for you. */
  backend?: Backend;
  /** For `oci`: the image, the program that runs it, and an OCI runtime such as `runsc`. */
  image?: string;
  engine?: "docker" | "podman";
  runtime?: string;
  /** More paths to show, read-only. */
  readOnly?: readonly string[];
  /** Variables to set inside. Nothing is inherited but what locates the toolchains. */
  env?: Readonly<Record<string, string>>;
  memoryMb?: number;
  processes?: number;
}

/** One program to confine. */
export interface Launch {
  argv: readonly [string, ...string[]];
  boundary: Boundary;
  /** The boundary's root by default. Paths are the same inside as outside. */
  cwd?: string;
  /** Beside the options' own. */
  env?: Readonly<Record<string, string>>;
  /** The only way out. Without one there is no network at all. */
  proxy?: EgressProxy;
}

export interface Confined {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** Resolves when the program has ended, and everything that it started has too. `null` if a signal ended it. */
  exited: Promise<number | null>;
  /** Ends the whole process tree, within two seconds. It also ends if this process dies. */
  kill(): Promise<void>;
}

export type Control = "files" | "network" | "kill" | "memory" | "processes";

/** What a back end really enforces on this machine, found by running it. */
export type SandboxReport =
  | { usable: true; controls: Record<Control, { enforced: boolean; note?: string }> }
  | { usable: false; problem: string; remedy: string };

export interface Sandbox {
  readonly backend: Backend;
  /** False only for `host`, where a command is a write. */
  readonly confines: boolean;
  /** Tries each control, with no program from the `workspace`, the working folder by default. */
  probe(options?: { workspace?: string }): Promise<SandboxReport>;
  /** Rejects, with the remedy, if the back end cannot be used. It never falls back to another. */
  start(launch: Launch): Promise<Confined>;
}
