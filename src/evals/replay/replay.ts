import { fileURLToPath } from "node:url";
import { FairleadError, rejectUnknownOptions } from "../../core/errors.ts";
import type { JournalEvent } from "../../core/journal/events.ts";
import { rootOf } from "../../core/journal/state.ts";
import type { Run } from "../../core/journal/view.ts";
import { createRuntime, type RuntimeOptions } from "../../runtime/create.ts";
import { Performance } from "./perform.ts";
import { recordedAgents } from "./recorded-agent.ts";
import { checkRecording, readRecording } from "./recording.ts";
import { type Divergence, Stage } from "./stage.ts";
import { Take } from "./take.ts";

export type ReplayOptions = Required<Pick<RuntimeOptions, "agents">> & Pick<RuntimeOptions, "principals" | "secrets">;

/** The agent no longer does what it did in the recording. The message names the first difference. */
export class ReplayError extends Error {
  override readonly name: string = "ReplayError";
  /** The recorded event that the replay parted from, where there is one. It is the line's number in the file. */
  readonly cursor: number | undefined;

  constructor({ message, cursor }: Divergence) {
    super(`The replay diverges${cursor === undefined ? "" : ` at event ${cursor}`}. ${message}`);
    this.cursor = cursor;
  }
}

/**
 * Runs a recorded run again under the agents' present code and policy, with the recorded replies, results and answers.
 * No model is asked, and no tool runs but a composite. Gives the replayed run, or rejects with a `ReplayError`.
 */
export async function replay(recording: string | URL | readonly JournalEvent[], options: ReplayOptions): Promise<Run> {
  rejectUnknownOptions("replay()", options, ["agents", "principals", "secrets"]);
  const isFile = typeof recording === "string" || recording instanceof URL;
  if (!isFile) checkRecording(recording);
  const stage = new Stage(
    new Take(
      isFile ? await readRecording(typeof recording === "string" ? recording : fileURLToPath(recording)) : recording,
    ),
  );
  const { id, agent } = rootOf(stage.take.state);
  const runtime = await createRuntime({ ...options, store: ":memory:", clock: stage.clock, env: {} });
  try {
    const { host, registry } = runtime.internals;
    if (!registry.has(agent))
      throw new FairleadError(
        "usage",
        `The recording is of the agent \`${agent}\`, and there is none of that name here.`,
      );
    const recorded = recordedAgents(stage);
    host.loadAgent = async (name, variation) => recorded(await registry.load(name, variation));
    await new Performance(runtime, stage).run();
    if (stage.divergence)
      throw new ReplayError({ ...stage.divergence, message: host.secrets.redact(stage.divergence.message) });
    return await runtime.get(id);
  } finally {
    await runtime.close();
  }
}
