import type { Outcome } from "../journal/events.ts";
import { type Ending, finish, uncheckedSuccess } from "../journal/finish.ts";
import { type CallState, lastApproval } from "../journal/state.ts";
import type { Scope } from "../run/scope.ts";
import { shorten, suggest } from "../text.ts";
import type { Tool } from "../tool.ts";
import { admit } from "./admission.ts";
import { awaitAnswer, fingerprintedUse, takeFingerprint } from "./approval.ts";
import { attempt } from "./attempt.ts";
import type { Entry } from "./catalog.ts";
import { runComposite } from "./composite.ts";
import { haltedBatch, inspectCall } from "./inspection.ts";
import type { Lane, Ticket } from "./lane.ts";
import { offer } from "./offer.ts";
import { sitOutPause } from "./pause.ts";
import { followUp } from "./recovery.ts";
import { asReversal } from "./reversals.ts";
import { validate, type Validated } from "./validation.ts";

/** Takes a call from wherever the journal left it to its one result, whoever proposed it. */
export async function passGate(scope: Scope, lane: Lane, call: CallState): Promise<void> {
  if (call.outcome) return;
  const ticket = lane.join();
  try {
    finish(scope.pass.journal, call, await carry(scope, call, ticket));
  } finally {
    ticket.leave();
  }
}

/** Whatever takes time sends the call back to the top, so that it is always judged just before it starts. */
async function carry(scope: Scope, call: CallState, ticket: Ticket): Promise<Ending> {
  /** The last attempt that has been followed up in this pass. */
  let followedUp = 0;
  /** The use of an approval for which the target was last fingerprinted. */
  let rechecked: string | undefined;
  /** The attempts and the waits that there had been when the call was last inspected. */
  let inspectedAt: string | undefined;
  let waited = 0;
  for (;;) {
    const entry = await findTool(scope, call);
    if ("status" in entry) return uncheckedSuccess(call) ?? entry;

    const input = call.input;
    const result = await scope.unlessHalted(validate(call, entry, scope.host.secrets));
    // An approver may have edited the arguments meanwhile.
    if (input !== call.input) continue;
    if (result.problem !== undefined) {
      const message = scope.host.secrets.redact(`Not run: invalid arguments for \`${entry.name}\`: ${result.problem}.`);
      return uncheckedSuccess(call) ?? { status: "error", kind: "input", message };
    }
    const validated = result.value;

    if (call.attempt && followedUp < call.attempts) {
      await sitOutPause(scope, call, ticket);
      if (await queued(scope, ticket, validated)) continue;
      followedUp = call.attempts;
      const outcome = await followUp(scope, validated, call.attempt);
      if (outcome) return outcome;
      continue;
    }

    const { tool } = entry;
    if (isSequential(tool) && lastApproval(call)?.answer?.decision !== "denied") {
      if (await queued(scope, ticket, validated)) continue;
      const halted = haltedBatch(call);
      if (halted) return halted;
      if (tool.kind === "leaf" && tool.inspect && inspectedAt !== `${call.attempts} ${waited}`) {
        inspectedAt = `${call.attempts} ${waited}`;
        const problem = await inspectCall(scope, validated, tool);
        if (problem) return problem;
        continue;
      }
    }

    const { inputs } = scope.state;
    const admission = await admit(scope, validated);
    if ("refusal" in admission) return admission.refusal;
    if ("wait" in admission) {
      ticket.standAside();
      await awaitAnswer(scope, admission.wait, inputs);
      waited++;
      continue;
    }
    if (await queued(scope, ticket, validated)) continue;

    const use = fingerprintedUse(scope.state, call);
    if (use && use !== rechecked) {
      rechecked = use;
      await takeFingerprint(scope, validated, "used");
      continue;
    }

    const outcome = await (tool.kind === "composite"
      ? runComposite(scope, validated, tool)
      : attempt(scope, validated, tool));
    if (outcome) return outcome;
  }
}

async function findTool(scope: Scope, call: CallState): Promise<Entry | Outcome> {
  const { catalog, outages } = await offer(scope);
  const entry = catalog.entries.get(call.tool);
  const isFromModel = scope.run.model && !call.parent && !call.undoes && !call.duty;
  if (entry?.exposure === "code" && isFromModel)
    return { status: "error", kind: "input", message: `Not run: only a script can call \`${entry.name}\`.` };
  const maker = catalog.entries.get(call.parent?.tool ?? "")?.tool;
  const isOwnCode = maker?.kind === "composite" && !maker.runsCode;
  const isWithinReach = entry?.tool.duty ? call.duty : !entry?.tool.internal || isOwnCode;
  if (entry && (isWithinReach || call.undoes)) return call.undoes ? asReversal(entry, call, call.undoes) : entry;

  const isInvented =
    isFromModel && !scope.run.found.has(call.tool) && !scope.run.tools.some(({ name }) => name === call.tool);
  if (outages.length > 0 && !isInvented) {
    const reason = `\`${call.tool}\` is not available now, and its call is kept. ${outages.map(({ message }) => message).join(" ")}`;
    scope.raise(scope.root, { status: "stopped", cause: "unavailable", reason, aborts: "nothing" });
  }
  const names = catalog.summaries.map(({ name }) => name);
  return {
    status: "error",
    kind: "input",
    message: `No tool named \`${shorten(call.tool, 200)}\`.${suggest(call.tool, names)}`,
  };
}

function isSequential(tool: Tool): boolean {
  return tool.kind === "leaf" && (tool.sequential === true || tool.inspect !== undefined);
}

/** Waits for the call's turn in its lane, and says whether it had to. */
async function queued(scope: Scope, ticket: Ticket, { entry: { tool } }: Validated): Promise<boolean> {
  const usual = tool.kind === "leaf" && tool.effect === "read" ? "read" : tool.concurrent ? "beside" : "alone";
  const mode = isSequential(tool) ? "alone" : usual;
  if (ticket.isLoose && !isSequential(tool) && (tool.kind === "composite" || tool.effect !== "local")) {
    ticket.leave();
    return false;
  }
  if (ticket.enter(mode, () => {})) return false;
  await scope.blockedOn(scope.next((done) => void ticket.enter(mode, done)));
  return true;
}
