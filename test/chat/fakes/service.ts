import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";

export interface Answer {
  status?: number;
  headers?: Record<string, string>;
  body: object;
}

/** A message of the bot's, as a person would see it. */
export interface Shown {
  id: string;
  thread: string;
  text: string;
  buttons: Record<string, string>;
  /** Whom it notified. */
  pings: string[];
  isFormatted: boolean;
  hasPreview: boolean;
}

/** A request that the real service would refuse for its form. No test may cause one. */
class Violation extends Error {}

export function demand(holds: unknown, problem: string): asserts holds {
  if (!holds) throw new Violation(problem);
}

/** `known` is checked against the library's type, so a field that the library does not have cannot pass. */
export function demandKeys<Args extends object>(
  args: Args,
  known: readonly (Args extends unknown ? keyof Args : never)[],
): void {
  for (const key of Object.keys(args))
    demand(
      known.some((each) => each === key),
      `unknown argument ${key}`,
    );
}

/** What the two fakes share: a port on 127.0.0.1, what the bot has shown, and faults on demand. */
export abstract class FakeService {
  url = "";
  isDown = false;
  readonly shown: Shown[] = [];
  /** What only the one who pressed a button saw. */
  readonly whispers: string[] = [];
  readonly violations: string[] = [];
  readonly requests: { method: string; at: number }[] = [];
  /** By method: what its next requests get. `undefined` lets one through. */
  readonly faults: Record<string, (Answer | undefined)[]> = {};

  protected readonly server = createServer((request, response) => {
    if (this.isDown) return void request.socket.destroy();
    void this.#serve(request).then(
      ({ status = 200, headers, body }) =>
        response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body)),
      () => response.destroy(),
    );
  });

  protected abstract answer(method: string, body: string, request: IncomingMessage): Answer | Promise<Answer>;
  abstract refusal(problem: string): Answer;
  abstract rateLimit(seconds: number): Answer;

  async start(): Promise<this> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    const address = this.server.address();
    this.url = `http://127.0.0.1:${typeof address === "object" ? address?.port : ""}`;
    return this;
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }

  protected replace(changed: Omit<Shown, "thread">): Shown {
    const shown = this.shown.find(({ id }) => id === changed.id);
    demand(shown, "message_not_found");
    return Object.assign(shown, changed);
  }

  async #serve(request: IncomingMessage): Promise<Answer> {
    const method = request.url?.split("/").at(-1) ?? "";
    const body = await text(request);
    this.requests.push({ method, at: Date.now() });
    try {
      return this.faults[method]?.shift() ?? (await this.answer(method, body, request));
    } catch (error) {
      this.violations.push(`${method}: ${String(error)}`);
      return this.refusal("invalid_arguments");
    }
  }
}
