/**
 * The way back into a sandbox. A client sends even `127.0.0.1` to its proxy, and may mean a server that it has just
 * started, as test suites do. So a loop in the sandbox keeps a spare line to the proxy, and joins it to a port on request.
 */
import { EventEmitter, once } from "node:events";
import type { Socket } from "node:net";
import type { Endpoint } from "./hosts.ts";

/** A CONNECT to this offers a line. It has no port, so no client would ask for it. */
export const OFFER = "sandbox";
const PATIENCE_MS = 5000;

/** Runs in the sandbox's bash, with the proxy's port as `$1`. It reads `HOST PORT`, and answers with one letter. */
export const OFFER_LINES = String.raw`
while exec 3<>"/dev/tcp/127.0.0.1/$1" && printf "CONNECT ${OFFER} HTTP/1.1\r\n\r\n" >&3 && read -r host port <&3; do
  if exec 4<>"/dev/tcp/$host/$port"; then
    printf y >&3; cat <&3 >&4 & cat <&4 >&3 & wait -n; kill $(jobs -p)
  else printf n >&3; fi &
done`;

const isLoopback = (host: string) => /^(localhost|::1?|0\.0\.0\.0|127(\.\d+){3})$/.test(host);

export class Inward {
  readonly #spare = new Set<Socket>();
  readonly #events = new EventEmitter().setMaxListeners(0);
  /** A line has been taken, so another should be on its way. */
  #isExpecting = false;

  offer(line: Socket): void {
    this.#spare.add(line);
    line.once("end", () => this.#spare.delete(line) && line.destroy()).once("close", () => this.#spare.delete(line));
    this.#isExpecting = false;
    this.#events.emit("offer");
  }

  /** A connection to a server in the sandbox, if one listens there. Never rejects. */
  async connect({ host, port }: Endpoint): Promise<Socket | undefined> {
    const line = isLoopback(host) ? await this.#take() : undefined;
    if (!line) return undefined;
    line.write(`${host} ${port}\n`);
    await once(line, "readable", { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => {});
    if (String(line.read(1)) === "y") return line;
    line.destroy();
    return undefined;
  }

  async #take(): Promise<Socket | undefined> {
    while (this.#spare.size === 0 && this.#isExpecting) {
      await once(this.#events, "offer", { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => {
        this.#isExpecting = false;
      });
    }
    const [line] = this.#spare;
    if (line) this.#isExpecting = this.#spare.delete(line);
    return line;
  }
}
