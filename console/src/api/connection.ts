import { Cell } from "../cell.ts";

/** Whether the last request was answered by a server that is up. */
export const isConnected = new Cell(true);

/** What a proxy answers for a server that is down, and the server itself while it stops. */
const DOWN = new Set([502, 503, 504]);

class Unreachable extends Error {
  constructor() {
    super("The server cannot be reached.");
  }
}

export const send: typeof fetch = async (input, init) => {
  const response = await fetch(input, init).catch((error: unknown) => {
    if (init?.signal?.aborted) throw error;
    isConnected.set(false);
    throw new Unreachable();
  });
  isConnected.set(!DOWN.has(response.status));
  return response;
};
