import type { ConnectOverCDPTransport } from "playwright-core";
import { isRecord } from "../../core/json.ts";
import type { Confined } from "../../sandbox/sandbox.ts";

/** Chromium's DevTools protocol on a process's standard streams: JSON, with a NUL after each message. */
export class Pipe implements ConnectOverCDPTransport {
  onmessage?: (message: object) => void;
  onclose?: (reason?: string) => void;
  /** The first message, which the launching script writes: the proxy's address as Chromium must know it. */
  readonly greeting: Promise<string>;
  /** How much a screenshot is enlarged. Playwright, which masks it, has no such option. */
  zoom = 1;
  /** The address of the frame that opened the latest dialog, which Playwright does not pass on. */
  dialogUrl = "";
  /** Called when a page asks for a new window. Playwright says nothing until that has loaded. */
  onWindowOpen?: () => void;
  readonly #process: Pick<Confined, "stdin" | "stdout" | "kill">;

  constructor(process: Pick<Confined, "stdin" | "stdout" | "kill">) {
    this.#process = process;
    const { promise, resolve } = Promise.withResolvers<string>();
    this.greeting = promise;
    let take = (text: string) => {
      resolve(text);
      // Playwright needs the promises of one message to settle before it gets the next.
      take = (next) => void setImmediate(() => this.#receive(next));
    };
    let partial = "";
    process.stdout.setEncoding("utf8").on("data", (chunk: string) => {
      const pieces = chunk.split("\0");
      const rest = pieces.pop() ?? "";
      for (const piece of pieces) {
        take(partial + piece);
        partial = "";
      }
      partial += rest;
    });
    process.stdout.once("close", () => {
      resolve("");
      setImmediate(() => this.onclose?.());
    });
  }

  send(message: object): void {
    const clip = paramsOf(message, "Page.captureScreenshot")?.clip;
    if (isRecord(clip)) clip.scale = this.zoom;
    this.#process.stdin.write(`${JSON.stringify(message)}\0`);
  }

  close(): void {
    void this.#process.kill();
  }

  #receive(text: string): void {
    let message: unknown;
    try {
      message = JSON.parse(text);
    } catch {
      return this.close();
    }
    const url = paramsOf(message, "Page.javascriptDialogOpening")?.url;
    if (typeof url === "string") this.dialogUrl = url;
    if (paramsOf(message, "Page.windowOpen")) this.onWindowOpen?.();
    if (isRecord(message)) this.onmessage?.(message);
  }
}

function paramsOf(message: unknown, method: string): Record<string, unknown> | undefined {
  return isRecord(message) && message.method === method && isRecord(message.params) ? message.params : undefined;
}
