import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { shellQuote } from "../../core/text.ts";
import { OFFER_LINES } from "../egress/inward.ts";
import type { EgressProxy } from "../egress/types.ts";

/** Where the proxy is found inside a sandbox that has a network namespace of its own. */
export const RELAY = { port: 3128, socket: "/run/fairlead-proxy.sock" };

const NODE_RELAY = `
const net = require("net");
net.createServer({ allowHalfOpen: true }, (near) => {
  const far = net.connect({ path: "${RELAY.socket}", allowHalfOpen: true });
  near.on("error", () => far.destroy()).pipe(far).on("error", () => near.destroy()).pipe(near);
}).listen(${RELAY.port}, "127.0.0.1", () => { console.log("up"); require("fs").closeSync(1); });`;

// Started from a subshell, so that it is no job of the program's, and `wait` does not hang on it.
const START_RELAY = `
if command -v socat >/dev/null; then
  (socat -t 600 TCP4-LISTEN:${RELAY.port},bind=127.0.0.1,fork,backlog=256 UNIX-CONNECT:${RELAY.socket} </dev/null >/dev/null 2>&1 &)
  socat -u /dev/null TCP4:127.0.0.1:${RELAY.port},retry=5000,interval=0.001 </dev/null
else
  [ "$(NODE_OPTIONS= node -e '${NODE_RELAY}' </dev/null 2>/dev/null &)" = up ]
fi || { echo "The relay to the proxy did not start. It needs socat or node on the sandbox's PATH." >&2; exit 1; }
(bash --norc -c '${OFFER_LINES}' bash ${RELAY.port} </dev/null >/dev/null 2>&1 &)`;

/** The first thing to run inside. It prints one byte on each stream when all is set up, then becomes the program. */
export function entry(argv: readonly string[], { relay }: { relay: boolean }): string[] {
  return ["/bin/sh", "-c", `${relay ? START_RELAY : ""}\nprintf '\\0' >&2; printf .; exec "$@"`, "sandbox", ...argv];
}

/** Writes a script that sets the variables, then runs its arguments. They act on nothing outside the sandbox. */
export function variablesScript(folder: string, variables: Record<string, string>): string {
  const script = join(folder, "variables");
  const exports = Object.entries(variables).map((pair) => `export ${shellQuote(pair.join("="))}\n`);
  writeFileSync(script, `${exports.join("")}exec "$@"\n`);
  return script;
}

export function proxyVariables(proxy: EgressProxy | undefined, port: number): Record<string, string> {
  if (!proxy) return {};
  const url = `http://127.0.0.1:${port}`;
  const direct = proxy.allowsLocalhost ? "" : "localhost";
  return {
    HTTP_PROXY: url,
    HTTPS_PROXY: url,
    NO_PROXY: direct,
    http_proxy: url,
    https_proxy: url,
    no_proxy: direct,
    NODE_USE_ENV_PROXY: "1",
  };
}
