import type { Log } from "../../core/log.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { Trigger } from "../../runtime/triggers/options.ts";

/** What the listener of one trigger is given. */
export interface Station {
  runtime: Runtime;
  trigger: Trigger;
  log: Log;
  /** The largest body of a request. */
  maxBytes: number;
  /** Where a person decides on a wait. */
  approvalUrl(this: void, waitId: string): string;
}

/** Brings one trigger's events to the runtime. */
export interface Listener {
  /** Answers `POST /hooks/NAME`. Nothing has checked who is asking. */
  receive?(request: Request): Promise<Response>;
  close?(): Promise<void>;
}
