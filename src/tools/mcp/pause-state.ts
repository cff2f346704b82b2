import type { Json, JsonObject } from "../../core/json.ts";
import type { Elicitation, ElicitResponse } from "./elicitation.ts";
import type { TaskHandle } from "./tasks.ts";

/** A request that the server has turned back, to be sent again with answers. */
export type Round = {
  number: number;
  /** Opaque, and echoed exactly. */
  requestState?: string;
  /** Those still to be put, by the server's key. */
  questions: [string, Elicitation][];
  /** What only the client of a relayed call can give, such as sampling, by the server's key. */
  forClient?: Record<string, JsonObject>;
  responses: Record<string, ElicitResponse | JsonObject>;
  /** The request was refused until some pages have been visited, and takes no responses. */
  isRefusal?: boolean;
};

/** Where a paused call stands. */
export type Stage =
  | { at: "round"; round: Round }
  | { at: "held"; exchange: string; asked: Elicitation; task?: TaskHandle }
  | { at: "task"; task: TaskHandle; question?: [string, Elicitation] };

export type Answered = { question: string; response: ElicitResponse };

/** What the journal keeps of a paused call. Runs outlive upgrades, so change it only by adding to it. */
export type PauseState = Stage & {
  given: Answered[];
  spare: Answered[];
  /** The question was put to the client of a relayed call, and its answer holds MCP responses. */
  isForClient?: boolean;
};

export function readPauseState(state: Json): PauseState {
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the gate gives back what was paused with
  return state as PauseState;
}
