import { FairleadError } from "./errors.ts";
import { isRecord } from "./json.ts";

/** Loads an optional peer, or says how to install it. */
export async function loadPeer<Module>(
  packages: string,
  load: () => Promise<Module>,
  problem: string,
): Promise<Module> {
  return load().catch((error: unknown) => {
    if (!isRecord(error) || !String(error.code).endsWith("MODULE_NOT_FOUND")) throw error;
    const fix = `Install it beside fairlead with \`npm install ${packages}\` (add -g if fairlead is global).`;
    throw new FairleadError("usage", `${problem} ${fix}`);
  });
}
