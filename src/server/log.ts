import type { Log } from "../core/log.ts";

/** One JSON object a line, on standard error. */
export const jsonLog: Log = (level, message, fields) => {
  console.error("%s", JSON.stringify({ time: new Date().toISOString(), level, message, ...fields }));
};
