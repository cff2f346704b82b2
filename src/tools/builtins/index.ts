import { resolve } from "node:path";
import type { Shared } from "../../core/shared.ts";
import type { Tool } from "../../core/tool.ts";
import type { Listing, Toolset } from "../../core/toolset.ts";
import { createSandbox } from "../../sandbox/create.ts";
import { checkEgressRules, egressSecrets } from "../../sandbox/egress/rules.ts";
import { codeTools } from "../code/index.ts";
import { combine, type Tools } from "../combine.ts";
import { withDeclared } from "../provenance/declared.ts";
import { type BuiltinOptions, checkBuiltinOptions, sandboxOptionsOf, usesWorkspace } from "./options.ts";
import { labelledPlace, memoryFolder, skillRootsOf } from "./places.ts";

/** The built-in tools, on one workspace and one sandbox. Throws at once if the options are malformed. */
export function builtinTools(options: BuiltinOptions): Toolset<Tool> {
  checkBuiltinOptions(options);
  const { allowedHosts, credentials } = options.sandbox ?? {};
  checkEgressRules({ allowedHosts, credentials });
  checkEgressRules({ allowedHosts: options.sandbox?.setup?.allowedHosts });
  createSandbox(sandboxOptionsOf(options));
  const code = codeTools(options.code);
  const placed = {
    ...options,
    workspace: resolve(options.workspace ?? "."),
    stateDir: resolve(options.stateDir ?? ".fairlead"),
  };
  /** By their store: a file that they must keep out of reach, or a cluster's. */
  const assembled = new Map<Shared | string | undefined, Promise<Toolset<Tool>>>();

  return {
    secrets: [
      ...egressSecrets({ allowedHosts, credentials }),
      ...Object.values(options.browser?.credentials ?? {}).map(({ value }) => value),
    ],
    async list(listing) {
      const store = listing.shared ?? listing.storePath;
      const tools = assembled.get(store) ?? load(placed, listing, code);
      assembled.set(store, tools);
      return (await tools).list(listing);
    },
    async close() {
      await Promise.allSettled([...assembled.values()].map(async (tools) => (await tools).close?.()));
    },
  };
}

/** Only what is used is imported. */
async function load(options: BuiltinOptions, { storePath, shared }: Listing, code: Tools): Promise<Toolset<Tool>> {
  const { use, sandbox: { allowedHosts, credentials } = {} } = options;
  const members: Tools[] = [];
  if (usesWorkspace(options)) members.push((await import("./assemble.ts")).workspaceTools(options, storePath));
  if (use.includes("web")) {
    members.push((await import("../web/index.ts")).webTools({ allowedHosts, credentials, ...options.web }));
  }
  if (use.includes("code")) members.push(code);
  if (use.includes("wake")) members.push((await import("../wake/index.ts")).wakeTools());
  if (use.includes("skills")) {
    const { skillTools } = await import("../skills/index.ts");
    const skills = skillTools(skillRootsOf(options, storePath), { hasShell: use.includes("shell") });
    members.push(withDeclared(skills, { untrusted: false }));
  }
  if (use.includes("memory")) {
    const { memoryInFolder, memoryInStore } = await import("../provenance/memory.ts");
    const { stateDir } = labelledPlace(options);
    members.push(
      shared && !options.memory ? memoryInStore(shared.documents) : memoryInFolder(memoryFolder(options), stateDir),
    );
  }
  members.push((await import("../provenance/instructions.ts")).instructionLabels(labelledPlace(options)));
  return combine(members);
}
