import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { messageOf } from "../../../core/errors.ts";
import { AccessRefusal } from "./refusal.ts";

const PAGE_HEADERS = { "content-type": "text/plain; charset=utf-8", "cache-control": "no-store", connection: "close" };

/** The way back from the browser, for one login. */
export interface WayBack {
  uri: string;
  state: string;
}

/** One that listens on this machine. */
export interface Redirect extends WayBack {
  /** The parameters of the first answer that carries our `state`, however it came. */
  answer: Promise<URLSearchParams>;
  /** Takes the address that the browser was sent to. Gives the problem with it, if there is one. */
  paste(this: void, address: string): string | undefined;
  close(): void;
}

/** Listens on 127.0.0.1: on the port of `configured`, or else on a free one. */
export async function openRedirect(configured: string | undefined): Promise<Redirect> {
  const state = randomBytes(32).toString("base64url");
  const { promise: answer, resolve } = Promise.withResolvers<URLSearchParams>();
  const uri = new URL(configured ?? "http://127.0.0.1/callback");

  function paste(address: string): string | undefined {
    const found = readAnswer(address, state);
    if (typeof found === "string") return found;
    resolve(found);
    return undefined;
  }

  const server = createServer(({ url = "" }, response) => {
    if (url.split("?")[0] !== uri.pathname) return void response.writeHead(404, PAGE_HEADERS).end("Not found.");
    const found = readAnswer(url, state);
    if (typeof found === "string") return void response.writeHead(400, PAGE_HEADERS).end(found);
    response.once("close", () => resolve(found));
    response.writeHead(200, PAGE_HEADERS).end("Fairlead has the answer. Close this tab, and return to the terminal.");
  });
  try {
    await once(server.listen(Number(uri.port), "127.0.0.1"), "listening");
  } catch (error) {
    throw new AccessRefusal(`${messageOf(error)}. Free that port, or change \`oauth.redirectUri\`.`);
  }
  const address = server.address();
  const isFixed = uri.port !== "";
  if (address && typeof address === "object") uri.port = String(address.port);
  const close = () => server.close().closeAllConnections();
  // An authorization server compares it letter for letter, so a whole one stays as it was written.
  return { uri: isFixed && configured ? configured : uri.href, state, answer, paste, close };
}

/** The parameters in an address, or the problem with it. Quotes and spaces that came with a paste are ignored. */
export function readAnswer(address: string, state: string): URLSearchParams | string {
  const query = /\?([^#\s"<>]*)/.exec(address.trim().replace(/^'(.*)'$/s, "$1"))?.[1];
  const parameters = new URLSearchParams(query);
  if (!parameters.get("code") && !parameters.get("error")) {
    return "That is not the address that the login led to: it has no `code` in it.";
  }
  const isRepeated = ["state", "code", "iss"].some((name) => parameters.getAll(name).length > 1);
  if (isRepeated || parameters.get("state") !== state) return "That answer is for another login: its `state` differs.";
  return parameters;
}
