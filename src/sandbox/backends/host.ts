import { homedir } from "node:os";
import { inheritedVariables } from "../view/toolchains.ts";
import { type Driver, SandboxUnavailable } from "./driver.ts";
import { entry, proxyVariables } from "./entry.ts";
import { markTree } from "./marked.ts";
import { supervise } from "./supervise.ts";

/** No confinement. The proxy is offered, and a program is free to ignore it. */
export const host: Driver = {
  async start({ argv, boundary, cwd = boundary.root, env, proxy }, options) {
    const { variables, ...tree } = markTree();
    const [program = "", ...args] = entry(argv, { relay: false });
    return supervise({
      ...tree,
      program,
      args,
      cwd,
      env: {
        ...inheritedVariables(),
        HOME: homedir(),
        ...proxyVariables(proxy, (await proxy?.listen()) ?? 0),
        ...options.env,
        ...env,
        ...variables,
      },
      failed: (stderr) =>
        new SandboxUnavailable(`A shell could not start in ${cwd}: ${stderr}.`, "It needs that folder, and /bin/sh."),
    });
  },

  note: (control) =>
    control === "kill"
      ? "A process that leaves its session and clears its environment is missed."
      : "The host back end confines nothing.",
};
