import { FairleadError, rejectUnknownOptions } from "../core/errors.ts";
import { suggest } from "../core/text.ts";
import type { Driver } from "./backends/driver.ts";
import type { Backend, Sandbox, SandboxOptions } from "./sandbox.ts";

const DRIVERS: Record<Backend, () => Promise<Driver>> = {
  bubblewrap: async () => (await import("./backends/bubblewrap.ts")).bubblewrap,
  oci: async () => (await import("./backends/oci.ts")).oci,
  "sandbox-runtime": async () => (await import("./backends/sandbox-runtime.ts")).sandboxRuntime,
  host: async () => (await import("./backends/host.ts")).host,
};

const OCI_OPTIONS = ["image", "engine", "runtime"] as const;
const LIMITS = ["memoryMb", "processes"] as const;
const OPTIONS = ["backend", "readOnly", "env", "allowedHosts", "credentials", ...OCI_OPTIONS, ...LIMITS];

/** Checks the options and does nothing else: the back end is loaded on first use. */
export function createSandbox(options: SandboxOptions = {}): Sandbox {
  rejectUnknownOptions("sandbox", options, OPTIONS);
  const backend = options.backend ?? (process.platform === "darwin" ? "sandbox-runtime" : "bubblewrap");
  const problem = problemWith(backend, options);
  if (problem) throw new FairleadError("usage", problem);
  const load = DRIVERS[backend];
  return {
    backend,
    confines: backend !== "host",
    start: async (launch) => (await load()).start(launch, options),
    probe: async ({ workspace = "." } = {}) => (await import("./probe.ts")).probe(await load(), options, workspace),
  };
}

function problemWith(backend: Backend, options: SandboxOptions): string | undefined {
  const backends = Object.keys(DRIVERS);
  if (!backends.includes(backend)) {
    return `sandbox.backend must be one of ${backends.join(", ")}.${suggest(backend, backends)}`;
  }
  const stray = OCI_OPTIONS.find((name) => backend !== "oci" && options[name] !== undefined);
  if (stray) return `sandbox.${stray} applies only to containers. Set sandbox.backend to "oci", or remove it.`;
  if (backend === "oci" && !/^[^-\s]/.test(options.image ?? "")) {
    return 'The "oci" back end needs sandbox.image: the name of an image that has bash in it.';
  }
  if (![undefined, "docker", "podman"].includes(options.engine)) return 'sandbox.engine must be "docker" or "podman".';
  const variable = Object.entries(options.env ?? {}).find(
    ([name, value]) => !/^(?!\d)\w+$/.test(name) || value.includes("\0"),
  );
  if (variable) {
    return `sandbox.env cannot set ${JSON.stringify(variable[0])}. A name is letters, digits and _, and a value has no NUL.`;
  }
  const limit = LIMITS.find((name) => !Number.isInteger(options[name] ?? 1) || (options[name] ?? 1) < 1);
  return limit && `sandbox.${limit} must be a whole number above 0.`;
}
