import { resolve } from "node:path";
import type { Tool } from "../../core/tool.ts";
import type { Toolset } from "../../core/toolset.ts";
import { createSandbox } from "../../sandbox/create.ts";
import { checkEgressRules, egressSecrets } from "../../sandbox/egress/rules.ts";
import { codeTools } from "../code/index.ts";
import { combine, type Tools } from "../combine.ts";
import { withDeclared } from "../provenance/declared.ts";
import { type BuiltinOptions, checkBuiltinOptions, sandboxOptionsOf, usesWorkspace } from "./options.ts";
import { labelledPlace, memoryFolder, shelvesOf } from "./places.ts";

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
  /** By the store that they must keep out of reach. */
  const assembled = new Map<string | undefined, Promise<Toolset<Tool>>>();

  return {
    secrets: [
      ...egressSecrets({ allowedHosts, credentials }),
      ...Object.values(options.browser?.credentials ?? {}).map(({ value }) => value),
    ],
    async list(listing) {
      const { storePath } = listing;
      const tools = assembled.get(storePath) ?? load(placed, storePath, code);
      assembled.set(storePath, tools);
      return (await tools).list(listing);
    },
    async close() {
      await Promise.allSettled([...assembled.values()].map(async (tools) => (await tools).close?.()));
    },
  };
}

/** Only what is used is imported. */
async function load(options: BuiltinOptions, storePath: string | undefined, code: Tools): Promise<Toolset<Tool>> {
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
    const skills = skillTools(shelvesOf(options, storePath), { hasShell: use.includes("shell") });
    members.push(withDeclared(skills, { untrusted: false }));
  }
  if (use.includes("memory")) {
    const [{ memoryTools }, { labelMemory }] = await Promise.all([
      import("../memory/index.ts"),
      import("../provenance/memory.ts"),
    ]);
    const folder = memoryFolder(options);
    members.push(labelMemory(memoryTools(folder), folder, labelledPlace(options).stateDir));
  }
  members.push((await import("../provenance/instructions.ts")).instructionLabels(labelledPlace(options)));
  return combine(members);
}
