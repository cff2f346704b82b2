import { ModelError } from "../core/model.ts";

const MAX_EVENT_LENGTH = 32_000_000;
const OPENING_LENGTH = 500;

/** Splits a stream of server-sent events, however its bytes are cut up, into the data of each event. */
export class EventParser {
  /** How the body began, for when it turns out not to be a stream of events. */
  opening = "";
  readonly #decoder = new TextDecoder();
  #line = "";
  #data: string | undefined;
  #endedInReturn = false;

  push(bytes: Uint8Array): string[] {
    const text = this.#decoder.decode(bytes, { stream: true });
    if (text === "") return [];
    if (this.opening.length < OPENING_LENGTH) this.opening += text.slice(0, OPENING_LENGTH);
    const fresh = this.#endedInReturn && text.startsWith("\n") ? text.slice(1) : text;
    this.#endedInReturn = text.endsWith("\r");
    const lines = fresh.split(/\r\n?|\n/);
    lines[0] = this.#line + lines[0];
    this.#line = lines.pop() ?? "";
    if (this.#line.length + (this.#data?.length ?? 0) > MAX_EVENT_LENGTH) {
      throw new ModelError(`The provider sent an event of more than ${MAX_EVENT_LENGTH} characters.`);
    }
    return this.#read(lines);
  }

  /** The last event, if the server did not close it with a blank line. */
  end(): string[] {
    return this.#read([this.#line, ""]);
  }

  #read(lines: string[]): string[] {
    const events: string[] = [];
    for (const line of lines) {
      if (line === "") {
        if (this.#data) events.push(this.#data);
        this.#data = undefined;
      } else if (line.startsWith("data:")) {
        const data = line.slice(line[5] === " " ? 6 : 5);
        this.#data = this.#data === undefined ? data : `${this.#data}\n${data}`;
      }
    }
    return events;
  }
}
