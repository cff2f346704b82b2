import { ApiError } from "../../../src/server/client.ts";
import { storedCell } from "../cell.ts";
import { send } from "./connection.ts";

/** The page's half of the session. It is of no use without the other, a cookie that no script can read. */
export const sessionToken = storedCell("session");

export async function signIn(credential: { code: string } | { token: string }): Promise<void> {
  // The session that this one replaces is ended.
  const headers = { "content-type": "application/json", authorization: `Bearer ${sessionToken.get() ?? ""}` };
  const response = await send("session", { method: "POST", headers, body: JSON.stringify(credential) });
  const reply = await response.json().catch(() => ({}));
  if (!response.ok) throw new ApiError(response, reply.error);
  sessionToken.set(reply.token);
}

export async function signOut(): Promise<void> {
  const headers = { authorization: `Bearer ${sessionToken.get()}` };
  await send("session", { method: "DELETE", headers }).finally(() => sessionToken.set(undefined));
}
