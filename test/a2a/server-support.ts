import { randomUUID } from "node:crypto";
import { text as readText } from "node:stream/consumers";
import { SendMessageRequest } from "@a2a-js/sdk";
import { ClientFactory, JsonRpcTransportFactory } from "@a2a-js/sdk/client";
import { onTestFinished } from "vitest";
import { listen } from "../../src/server/listen.ts";
import { deskTools, obey } from "../server/api-support.ts";
import { startServer } from "../server/support.ts";
import { open } from "../support/runs.ts";

/** A message in 1.0's wire form. `said` is its text, or its parts. */
export const message = (said, more = {}) => ({
  messageId: randomUUID(),
  role: "ROLE_USER",
  parts: typeof said === "string" ? [{ text: said }] : said,
  ...more,
});

export const sdkRequest = (said, more) => SendMessageRequest.fromJSON({ message: message(said, more) });
export const stateOf = ({ status }) => status.state.replace("TASK_STATE_", "");
export const noteOf = ({ status }) => status.message.parts[0].text;

export async function framesIn(response) {
  const lines = (await response.text()).split("\n").filter((line) => line.startsWith("data: "));
  return lines.map((line) => JSON.parse(line.slice(6)).result);
}

/** The agent `desk` behind a real server. A message of one lower-case word names the tool to call. */
export async function a2aDesk({ script = obey, tools: more, ...options } = {}, serve = {}) {
  const tools = { ...deskTools(), ...more };
  const { runtime, model } = await open(script, { tools, ...options });
  return { tools, model, ...(await a2aServer({ runtime, serve })) };
}

export async function a2aServer(options) {
  const made = await startServer(options);
  async function caller(principal, ...roles) {
    const token = await made.key(principal, ...roles);
    const post = (method, params, { version = "1.0", agent = "desk", ...init } = {}) =>
      made.request(`POST /a2a/${agent}`, {
        token,
        body: { jsonrpc: "2.0", id: 1, method, params },
        headers: version ? { "a2a-version": version } : {},
        ...init,
      });
    /** Gives the result, and throws the error. */
    async function rpc(...request) {
      const { result, error } = await (await post(...request)).json();
      if (error) throw error;
      return result;
    }
    const fetchImpl = (url, init) =>
      fetch(url, {
        ...init,
        headers: { ...Object.fromEntries(new Headers(init?.headers)), authorization: `Bearer ${token}` },
      });
    return {
      token,
      post,
      rpc,
      send: async (said, more, configuration) =>
        (await rpc("SendMessage", { message: message(said, more), configuration })).task,
      get: (id) => rpc("GetTask", { id }),
      sdk: () =>
        // oxlint-disable-next-line typescript/no-unsafe-class-instance-assignment -- the SDK declares its plain options as a class
        new ClientFactory({ transports: [new JsonRpcTransportFactory({ fetchImpl })] }).createFromUrl(made.url),
    };
  }
  return { ...made, caller, ann: await caller("ann") };
}

/** Takes push notifications on loopback. `reply` gives the status and headers for each, or nothing to leave it hanging. */
export async function receiver(reply = () => [200]) {
  const got = [];
  async function take(request, response) {
    const body = JSON.parse(await readText(request));
    const answer = reply(got.length);
    got.push({ headers: request.headers, body, status: answer?.[0] });
    if (answer) response.writeHead(...answer).end();
  }
  const listening = await listen((request, response) => void take(request, response), "127.0.0.1", 0);
  onTestFinished(() => listening.close());
  const taken = () => got.filter(({ status }) => status === 200).map(({ body }) => stateOf(body.task ?? body));
  return { url: `${listening.url}/hook`, host: new URL(listening.url).host, got, taken };
}
