import { createSandbox } from "../sandbox/create.ts";
import { checkEgressRules } from "../sandbox/egress/rules.ts";
import type { SandboxOptions } from "../sandbox/sandbox.ts";
import { resolvePath } from "./places.ts";
import type { Settings } from "./schema.ts";
import type { Path, Source } from "./source.ts";

/** The options of the sandbox itself, checked one entry at a time so that a mistake gets its own line. */
export function readSandbox(
  given: Settings["sandbox"] = {},
  path: Path,
  { source, dir }: { source: Source; dir: string },
): SandboxOptions {
  const { setup, timeoutMs: _timeoutMs, readOnly, ...options } = given;
  const at = (key: Path, check: () => unknown) => source.check([...path, ...key], check);
  const setupHosts = typeof setup === "object" && !Array.isArray(setup) ? setup.allowedHosts : undefined;
  for (const [key, hosts = []] of [
    [["allowedHosts"], options.allowedHosts],
    [["setup", "allowedHosts"], setupHosts],
  ] as const) {
    for (const [index, host] of hosts.entries()) at([...key, index], () => checkEgressRules({ allowedHosts: [host] }));
  }
  at(["credentials"], () => checkEgressRules({ allowedHosts: options.allowedHosts, credentials: options.credentials }));
  at([], () => createSandbox(options));
  return { ...options, ...(readOnly && { readOnly: readOnly.map((each) => resolvePath(dir, each)) }) };
}
