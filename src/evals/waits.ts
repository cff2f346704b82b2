import { setTimeout as sleep } from "node:timers/promises";
import type { Run, Wait } from "../core/journal/view.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { isCovered } from "./calls.ts";
import type { CallPattern, Task } from "./tasks/task.ts";

/** A trial that would sleep for longer, in all, is cancelled. */
const PATIENCE_MS = 600_000;

export interface StandIn {
  approve: readonly CallPattern[];
  answers: Task["answers"];
  by: string;
  signal: AbortSignal;
}

/** Stands in for the person, until the run waits no more. What nobody said to approve is denied. */
export async function answerWaits(runtime: Runtime, first: Run, standIn: StandIn): Promise<Run> {
  const { signal } = standIn;
  let [run, patienceMs] = [first, PATIENCE_MS];
  while (run.status === "waiting" && !signal.aborted) {
    const wait = run.waits.find(({ kind }) => kind !== "timer");
    if (wait) {
      run = await answer(runtime, run, wait, standIn);
      continue;
    }
    const due = Math.min(...run.waits.map((each) => (each.kind === "timer" ? Date.parse(each.until) : Infinity)));
    const delay = Math.max(0, due - Date.now());
    patienceMs -= delay;
    if (patienceMs < 0) return giveUp(runtime, run);
    await sleep(delay, undefined, { signal });
    run = await runtime.resume(run.id, { signal });
  }
  return run;
}

/** A wait that a provider or a service imposed is not the agent's doing. It throws, and the run can go on later. */
async function giveUp(runtime: Runtime, { id }: Run): Promise<Run> {
  const imposed = await runtime.internals.read(id, ({ openWaits }) =>
    [...openWaits].find(({ call }) => !call || call.attempt?.failure),
  );
  if (imposed?.request.kind === "timer") throw new Error(imposed.request.reason);
  return runtime.cancel(id, { reason: "it would wait for longer than a trial may." });
}

async function answer(
  runtime: Runtime,
  run: Run,
  wait: Wait,
  { approve, answers = [], by, signal }: StandIn,
): Promise<Run> {
  if (wait.kind === "question") {
    const given = await runtime.internals.read(
      run.id,
      ({ waits }) => [...waits.values()].filter((each) => each.answer?.decision === "answered").length,
    );
    if (given < answers.length) return runtime.answer(wait.id, answers[given], { by, signal });
  }
  // Only a person who has looked can tell whether a write of unknown outcome may be repeated.
  const isApproved = wait.kind === "approval" && !wait.unsettled && (await isCovered(wait, approve));
  return isApproved ? runtime.approve(wait.id, { by, signal }) : runtime.deny(wait.id, { by, signal });
}
