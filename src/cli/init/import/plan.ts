import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Env } from "../../../config/config.ts";
import { loadConfig } from "../../../config/load.ts";
import { FairleadError, messageOf } from "../../../core/errors.ts";
import { isRecord } from "../../../core/json.ts";
import { toolPrefix } from "../../../tools/names.ts";
import { SERVER_MARKS } from "../marks.ts";
import { dotenvLine, moveCredentials } from "./credentials.ts";
import { adapt, isGateway } from "./entries.ts";
import type { HostFile } from "./hosts.ts";

/** What an import would write. */
export interface Plan {
  servers: Map<string, Record<string, unknown>>;
  /** The config has these already, just so. */
  present: string[];
  /** These stay with the host. */
  skipped: { name: string; reason: string }[];
  variables: Record<string, string>;
}

/** `existing` are the servers of the config in `dir`, as written. Nothing is written, and no server is started. */
export async function planImport(host: HostFile, dir: string, existing: Map<string, unknown>, env: Env): Promise<Plan> {
  const plan: Plan = { servers: new Map(), present: [], skipped: [], variables: {} };
  const found = new Map(
    host.blocks.flatMap((block) => Object.entries(block.servers).map(([name, given]) => [name, { block, given }])),
  );
  for (const [name, { block, given }] of found) {
    const skip = (reason: string) => plan.skipped.push({ name, reason });
    if (!isRecord(given)) {
      skip("Its entry is not an object.");
      continue;
    }
    if (isGateway(name, given)) {
      skip("It is the Fairlead gateway itself.");
      continue;
    }
    const known = { ...env, ...plan.variables };
    const adapted = adapt(name, given, block, host.source, dir);
    if (host.disabled.includes(name)) adapted.disabled = true;
    const { entry, variables } = moveCredentials(name, adapted, known);
    if (isSame(existing.get(name), entry)) {
      plan.present.push(name);
      continue;
    }
    const rival = [...existing.keys(), ...plan.servers.keys()].find((other) => toolPrefix(other) === toolPrefix(name));
    const problem =
      rival === undefined
        ? await problemWith(name, entry, variables, known)
        : `The config has another server named \`${rival}\`. Rename one, and import again.`;
    if (problem === undefined) {
      plan.servers.set(name, entry);
      Object.assign(plan.variables, variables);
    } else skip(problem);
  }
  return plan;
}

/** But for the marks that `init` adds afterwards. */
function isSame(written: unknown, entry: Record<string, unknown>): boolean {
  const marks = Object.fromEntries(SERVER_MARKS.map((mark) => [mark, true]));
  return isRecord(written) && isDeepStrictEqual({ ...written, ...marks }, { ...entry, ...marks });
}

/** Loads the entry as a config by itself, so that one bad entry cannot leave the real config unreadable. */
async function problemWith(name: string, entry: object, variables: Record<string, string>, env: Env) {
  if (Object.entries(variables).some(([variable, value]) => dotenvLine(variable, value) === undefined))
    return "One of its credentials cannot be written in a .env file. Replace it with ${NAME}, and set that variable.";
  const cwd = mkdtempSync(join(tmpdir(), "fairlead-import-"));
  const file = join(cwd, "fairlead.json");
  try {
    writeFileSync(file, JSON.stringify({ mcpServers: { [name]: entry } }));
    await loadConfig({ cwd, file, env: { ...env, ...variables } });
    return undefined;
  } catch (error) {
    if (!(error instanceof FairleadError)) throw error;
    return messageOf(error)
      .replaceAll(file, "\0")
      .replace(/\0:\d+:\d+: /g, "");
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
