import { createClient } from "../../../src/server/client.ts";
import { Cell } from "../cell.ts";
import { send } from "./connection.ts";
import { sessionToken } from "./session.ts";

/** Set when the server has refused the session, so that the sign-in page can say why it is there. */
export const hasLapsed = new Cell(false);

export const api = createClient({
  url: new URL("..", location.href),
  token: () => sessionToken.get() ?? "",
  async fetch(input, init) {
    const response = await send(input, init);
    // A late refusal of an earlier session must not end the one that has replaced it.
    const isCurrent = new Headers(init?.headers).get("authorization") === `Bearer ${sessionToken.get()}`;
    if (response.status === 401 && isCurrent) {
      hasLapsed.set(true);
      sessionToken.set(undefined);
    }
    return response;
  },
});
