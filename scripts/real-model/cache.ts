import { homedir } from "node:os";
import { join } from "node:path";

/** Holds what is downloaded. It outlives a checkout, and can be deleted at any time. */
export const cacheFolder = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "fairlead");
