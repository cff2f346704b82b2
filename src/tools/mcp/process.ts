import { statSync } from "node:fs";
import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { type JSONRPCMessage, parseJSONRPCMessage, type Transport } from "@modelcontextprotocol/client";
import { isRecord } from "../../core/json.ts";
import { plural } from "../../core/text.ts";
import type { EgressDecision } from "../../sandbox/egress/types.ts";
import { type Child, launch } from "./launch.ts";
import type { StdioServerOptions } from "./options.ts";
import { lostReply } from "./replies.ts";

const MAX_EARLY_EGRESS = 10;
const MAX_MESSAGE_LENGTH = 64_000_000;
const MAX_LOG_LENGTH = 16_000;
/** How long a server gets to leave after the end of its input, and again after SIGTERM. */
const GRACE_MS = 1000;
/** How long to wait for output that a server wrote just before it exited, while a child of its own holds the pipes. */
const DRAIN_MS = 200;

const MESSAGE_START = /\{ ?"(jsonrpc|result|error|id)":/;

const running = new Set<ServerProcess>();

function killAll(): void {
  for (const server of running) server.kill("SIGKILL");
}

/**
 * A stdio server in a process group of its own. Unlike the SDK's transport it ends the children of a wrapper
 * such as npx, says how the server exited, and keeps a terminal's Ctrl-C from killing a write in flight.
 */
export class ServerProcess implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** The end of what it wrote to stderr, and to stdout outside the protocol. */
  stderr = "";
  /** How it ended, as in "exited with code 1". */
  ending: string | undefined;

  readonly #options: StdioServerOptions;
  readonly #closed = Promise.withResolvers<void>();
  /** By host and port, until there is someone to tell. */
  readonly #earlyEgress = new Map<string, EgressDecision>();
  #onEgress: ((decision: EgressDecision) => void) | undefined;
  #child: Child | undefined;
  #partial = "";
  #isClosing = false;

  constructor(options: StdioServerOptions) {
    this.#options = options;
  }

  /** The SDK knows a stdio transport by its `pid` and `stderr`. */
  get pid(): number | undefined {
    return this.#child?.pid;
  }

  /** Tells of a sandboxed server's connections from now on, and of those that it made while starting. */
  watchEgress(onEgress: (decision: EgressDecision) => void): void {
    this.#onEgress = onEgress;
    for (const decision of this.#earlyEgress.values()) onEgress(decision);
    this.#earlyEgress.clear();
  }

  async start(): Promise<void> {
    const { cwd } = this.#options;
    if (this.#isClosing) throw new Error("it has been closed");
    if (cwd !== undefined && !statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
      throw Object.assign(new Error(`its working folder ${cwd} does not exist`), { code: "ENOTDIR" });
    }
    const child = await launch(this.#options, (decision) => {
      if (decision.reason) this.#log(`${decision.reason}\n`);
      if (this.#onEgress) this.#onEgress(decision);
      else if (this.#earlyEgress.size < MAX_EARLY_EGRESS)
        this.#earlyEgress.set(`${decision.host} ${decision.port}`, decision);
    });
    this.#child = child;
    if (running.add(this).size === 1) process.on("exit", killAll);
    child.stdin.on("error", () => {});
    child.stdout.setEncoding("utf8").on("data", (chunk: string) => this.#read(chunk));
    child.stderr.setEncoding("utf8").on("data", (chunk: string) => this.#log(chunk));
    const drained = Promise.all([child.stdout, child.stderr].map((stream) => finished(stream).catch(() => {})));
    void child.ended.then(async (ending) => {
      this.ending ??= ending;
      this.kill("SIGKILL");
      await Promise.race([drained, sleep(DRAIN_MS, undefined, { ref: false })]);
      this.#finish();
    });
    if (this.#isClosing) this.kill("SIGKILL");
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#child?.stdin.write(`${JSON.stringify(message)}\n`);
  }

  /** Resolves when the server has gone. */
  async close(): Promise<void> {
    this.#isClosing = true;
    if (!running.has(this)) return;
    this.#child?.stdin.end();
    const timers = [
      setTimeout(() => this.kill("SIGTERM"), GRACE_MS),
      setTimeout(() => this.kill("SIGKILL"), 2 * GRACE_MS),
    ];
    await this.#closed.promise;
    for (const timer of timers) clearTimeout(timer);
  }

  /** Signals the server and every process that it started. */
  kill(signal: "SIGTERM" | "SIGKILL"): void {
    if (running.has(this)) this.#child?.kill(signal);
  }

  #finish(): void {
    if (!running.delete(this)) return;
    if (running.size === 0) process.off("exit", killAll);
    for (const stream of [this.#child?.stdin, this.#child?.stdout, this.#child?.stderr]) stream?.destroy();
    this.#receive(this.#partial);
    this.#closed.resolve();
    this.onclose?.();
  }

  #read(chunk: string): void {
    const [first = "", ...rest] = chunk.split("\n");
    this.#partial += first;
    for (const next of rest) {
      this.#receive(this.#partial);
      this.#partial = next;
    }
    if (this.#partial.length <= MAX_MESSAGE_LENGTH) return;
    this.#partial = "";
    this.ending ??= `was stopped for sending a message of over ${plural(MAX_MESSAGE_LENGTH, "character")}`;
    this.kill("SIGKILL");
  }

  #receive(line: string): void {
    if (line.trim() === "") return;
    const whole = parseLine(line);
    // Noise with no newline of its own lands in front of a message.
    const start = whole ? 0 : line.search(MESSAGE_START);
    const found = start > 0 ? parseMessage(line.slice(start)) : undefined;
    // A server that logs its traffic, as in "got {...}", must not have our own requests taken for its.
    const message = found && !("method" in found) ? found : whole;
    if (!whole) this.#log(`${message ? line.slice(0, start) : line}\n`);
    if (message) this.onmessage?.(message);
  }

  #log(text: string): void {
    this.stderr = (this.stderr + text).slice(-MAX_LOG_LENGTH);
  }
}

/** Nothing for a line that is noise. A broken reply fails its request at once, rather than at the timeout. */
function parseLine(line: string): JSONRPCMessage | undefined {
  const message = parseMessage(line);
  if (message) return message;
  const id = brokenReplyId(line);
  return id === undefined ? undefined : lostReply(id, "its reply could not be read");
}

function parseMessage(text: string): JSONRPCMessage | undefined {
  try {
    return parseJSONRPCMessage(JSON.parse(text.trim()));
  } catch {
    return undefined;
  }
}

function brokenReplyId(line: string): number | undefined {
  try {
    const value: unknown = JSON.parse(line);
    const isReply = isRecord(value) && "jsonrpc" in value && !("method" in value);
    return isReply && typeof value.id === "number" ? value.id : undefined;
  } catch {
    return undefined;
  }
}
