import { resolve } from "node:path";
import type { Tool } from "../../core/tool.ts";
import type { Toolset } from "../../core/toolset.ts";
import { createSandbox } from "../../sandbox/create.ts";
import { checkEgressRules, egressSecrets } from "../../sandbox/egress/rules.ts";
import { type BuiltinOptions, checkBuiltinOptions } from "./options.ts";

/** The file, shell and web tools, on one workspace and one sandbox. Throws at once if the options are malformed. */
export function builtinTools(options: BuiltinOptions): Toolset<Tool> {
  checkBuiltinOptions(options);
  const { setup, timeoutMs: _timeoutMs, ...sandboxOptions } = options.sandbox ?? {};
  const egress = { allowedHosts: sandboxOptions.allowedHosts, credentials: sandboxOptions.credentials };
  checkEgressRules(egress);
  checkEgressRules({ allowedHosts: setup?.allowedHosts });
  const sandbox = createSandbox(sandboxOptions);
  const placed = {
    ...options,
    workspace: resolve(options.workspace ?? "."),
    stateDir: resolve(options.stateDir ?? ".fairlead"),
  };
  /** By the store that they must keep out of reach. */
  const assembled = new Map<string | undefined, Promise<Toolset<Tool>>>();

  return {
    secrets: egressSecrets(egress),
    async list(listing) {
      const { storePath } = listing;
      const tools =
        assembled.get(storePath) ??
        import("./assemble.ts").then(({ assemble }) => assemble(placed, { storePath, sandbox, egress }));
      assembled.set(storePath, tools);
      return (await tools).list(listing);
    },
  };
}
