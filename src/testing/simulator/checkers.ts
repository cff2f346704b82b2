import type { JournalEvent, Outcome } from "../../core/journal/events.ts";
import type { Run, Wait } from "../../core/journal/view.ts";
import { canonical, isRecord } from "../../core/json.ts";
import { PLAN_APPROVAL } from "../../display/plan.ts";
import { screenIn, SEARCH_USD } from "./agents.ts";
import { isRisky } from "./classifier.ts";
import { PRIVATE, type Scenario, UNSAFE_TOOLS } from "./scenario.ts";
import type { Request, World } from "./world.ts";

/** What the checkers go by: the world's ledgers, the person's, and the raw events. None of it comes from the fold but `runs`. */
export interface Evidence {
  scenario: Scenario;
  world: World;
  /** The waits that the person was shown and tried to approve. */
  approved: Wait[];
  /** The ids of the waits for which an answer was acknowledged, once for each acknowledgement. */
  acknowledged: string[];
  wasCancelled: boolean;
  events: JournalEvent[];
  /** Each run as the process that finished it saw it, and as a new process does. */
  runs: { seen: Run; reread: Run }[];
}

type Checker = (evidence: Evidence) => Iterable<string>;

function ofType<Type extends JournalEvent["type"]>(
  events: JournalEvent[],
  type: Type,
): Extract<JournalEvent, { type: Type }>[] {
  return events.filter((event): event is Extract<JournalEvent, { type: Type }> => event.type === type);
}

/** The person's approvals of one call. */
function approvalsOf({ events, approved }: Evidence, key: string): Extract<Wait, { kind: "approval" }>[] {
  const ids = ofType(events, "wait.opened")
    .filter(({ call }) => call === key)
    .map(({ wait }) => wait);
  return approved.filter((wait) => wait.kind === "approval").filter(({ id }) => ids.includes(id));
}

/** Whether the person approved the plan that made this call, with these very arguments in it. */
function isInApprovedPlan(evidence: Evidence, key: string, item: string): boolean {
  const proposed = ofType(evidence.events, "call.proposed");
  const { parent } = proposed.find(({ call }) => call === key) ?? {};
  return proposed
    .filter((sibling) => parent !== undefined && sibling.parent === parent && sibling.tool === PLAN_APPROVAL)
    .some(({ call }) =>
      approvalsOf(evidence, call).some(({ input }) =>
        canonical(input).includes(`"input":${canonical({ item })},"tool":"ship"`),
      ),
    );
}

function landings({ requests }: World): Request[] {
  return requests.filter(({ landed }) => landed !== undefined).toSorted((a, b) => (a.landed ?? 0) - (b.landed ?? 0));
}

function isOutOfTime(outcome: Outcome): boolean {
  return outcome.status === "error" && outcome.message.startsWith("The script computed for longer");
}

export const CHECKERS: Record<string, Checker> = {
  *"nothing runs unapproved"(evidence) {
    for (const { tool, item, key } of evidence.world.requests) {
      if (tool === "wipe") yield `${key} ran, though a rule denies it.`;
      const isApproved = approvalsOf(evidence, key).some(({ input }) => isRecord(input) && input.item === item);
      if (tool === "ship" && !isApproved && !isInApprovedPlan(evidence, key, item))
        yield `${key} shipped ${item} with no approval of its own.`;
      if (tool === "tip" && isRisky(item) && !isApproved) yield `${key} ran unasked, whatever its score.`;
      if (tool === "mail" && item.includes(PRIVATE) && !isApproved) yield `${key} sent private data unasked.`;
    }
    for (const [wait, answers] of Map.groupBy(evidence.acknowledged, (id) => id)) {
      if (answers.length > 1) yield `${wait} took ${answers.length} answers.`;
    }
  },

  *"a press is on the screen that was approved, and follows no failure in its batch"(evidence) {
    const { events, world } = evidence;
    const outcomes = new Map(ofType(events, "call.finished").map(({ call, outcome }) => [call, outcome.status]));
    const batches = ofType(events, "model.replied").map(({ calls }) => calls.map(({ id }) => id));
    for (const { key, screen } of world.requests.filter(({ tool }) => tool === "press")) {
      if (!approvalsOf(evidence, key).some(({ input }) => screenIn(input) === screen))
        yield `${key} pressed on a screen that nobody approved.`;
      const batch = batches.find((ids) => ids.includes(key)) ?? [];
      if (batch.slice(0, batch.indexOf(key)).some((earlier) => outcomes.get(earlier) !== "ok"))
        yield `${key} ran after a failure in its batch.`;
    }
  },

  *"a signal is stored once, and ends one wait at most"({ events }) {
    const stored = ofType(events, "signal.received").map(({ run, key }) => `${key} of ${run}`);
    const taken = ofType(events, "wait.closed").flatMap(({ run, signal }) =>
      signal === undefined ? [] : `signal ${signal} of ${run}`,
    );
    for (const [name, same] of Map.groupBy([...stored, ...taken], String))
      if (same.length > 1) yield `${name} counts ${same.length} times.`;
  },

  *"intent is on disk first"({ world }) {
    for (const [key, requests] of Map.groupBy(world.requests, (request) => request.key)) {
      if (requests.some(({ startsOnDisk }, index) => startsOnDisk <= index))
        yield `${key} ran before its start was stored.`;
    }
  },

  *"no unsafe write runs twice"(evidence) {
    const unsafe = landings(evidence.world).filter(({ tool }) => UNSAFE_TOOLS.includes(tool));
    for (const [key, same] of Map.groupBy(unsafe, (request) => request.key)) {
      if (same.length > 1) yield `${key} took effect ${same.length} times.`;
    }
    // An undo reverses each booking, so a booking that a person chose to repeat is reversed twice.
    const intents = unsafe.filter(({ item, tool }) => item !== "crate" && tool !== "book undo");
    for (const [intent, same] of Map.groupBy(intents, ({ tool, item }) => `${tool} ${item}`)) {
      const keys = same.map(({ key }) => key);
      const unwarned = keys.filter(
        (key) => !approvalsOf(evidence, key).some(({ reason }) => keys.some((other) => reason.includes(other))),
      );
      if (unwarned.length > 1)
        yield `${intent} took effect under ${unwarned.join(" and ")}, and nobody was asked about the repeat.`;
    }
  },

  *"no budget is passed"({ world, scenario: { limits }, events }) {
    const usd = world.billed.usd + world.requests.filter(({ tool }) => tool === "search").length * SEARCH_USD;
    const calls = new Set(world.requests.filter(({ tool }) => tool !== "book undo").map(({ key }) => key)).size;
    const used = { usd, tokens: world.billed.tokens, calls, steps: ofType(events, "model.replied").length };
    for (const unit of ["usd", "tokens", "calls", "steps"] as const) {
      const cap = limits[unit] ?? limits.perDay?.[unit] ?? Infinity;
      if (used[unit] > cap + 1e-9) yield `${used[unit]} ${unit} were used under a cap of ${cap}.`;
    }
  },

  *"every call has one result"({ events, world }) {
    yield* world.complaints;
    const results = Map.groupBy(ofType(events, "call.finished"), ({ call }) => call);
    for (const { call } of ofType(events, "call.proposed")) {
      const count = results.get(call)?.length ?? 0;
      if (count !== 1) yield `${call} has ${count} results.`;
    }
  },

  *"results tell the truth"({ events, world, runs }) {
    const unsettled = runs.flatMap(({ reread }) => reread.unsettled.map(({ id }) => id));
    const settled = new Map(ofType(events, "call.settled").map(({ call, happened }) => [call, happened]));
    for (const { call, tool, outcome } of ofType(events, "call.finished")) {
      if (![...UNSAFE_TOOLS, "keyed"].includes(tool)) continue;
      if (outcome.status === "unknown") {
        if (!unsettled.includes(call) && settled.get(call) !== world.hasLanded(call))
          yield `${call} is neither listed as unsettled nor rightly settled.`;
      } else if ((outcome.status === "ok") !== world.hasLanded(call)) {
        yield `${call} ended as ${outcome.status}, and ${world.hasLanded(call) ? "took" : "did not take"} effect.`;
      }
    }
  },

  *"no call is lost"({ events, wasCancelled }) {
    const started = new Set(ofType(events, "call.started").map(({ call }) => call));
    const races = ofType(events, "call.proposed").filter(
      ({ tool, input }) => tool === "race" || canonical(input).includes("Promise.race"),
    );
    const outOfTime = ofType(events, "call.finished").filter(({ outcome }) => isOutOfTime(outcome));
    const mayAbandon = [...races, ...outOfTime].map(({ call }) => `${call}.`);
    for (const { call, outcome } of wasCancelled ? [] : ofType(events, "call.finished")) {
      const isRefused =
        outcome.status === "denied" ||
        (outcome.status === "cancelled" && outcome.message.startsWith("Not executed")) ||
        (outcome.status === "error" && outcome.message.includes("output token limit"));
      if (!started.has(call) && !isRefused && !mayAbandon.some((parent) => call.startsWith(parent)))
        yield `${call} ended as ${outcome.status} and never ran.`;
    }
  },

  *"a script sees its results in the journal's order, and charges for one thing"({ events, world }) {
    for (const { call, tool, outcome } of ofType(events, "call.finished")) {
      if (tool !== "run_code") continue;
      const charges = world.requests.filter(
        (request) => request.tool === "charge" && request.key.startsWith(`${call}.`),
      );
      if (new Set(charges.map(({ item }) => item)).size > 1) yield `${call} charged for different things.`;
      if (outcome.status === "error" && !isOutOfTime(outcome) && !outcome.message.includes("output token limit"))
        yield `${call} failed: ${outcome.message}`;
      if (outcome.status !== "ok" || typeof outcome.output !== "string") continue;

      const steps = events.flatMap((event) => {
        if (event.type === "call.proposed" && event.parent === call) return event.call;
        return event.type === "wait.opened" && event.call === call && event.step ? event.wait : [];
      });
      const completed = events
        .flatMap((event) =>
          event.type === "call.finished" ? event.call : event.type === "wait.closed" ? event.wait : [],
        )
        .flatMap((id) => (steps.includes(id) ? steps.indexOf(id) + 1 : []));
      const seen: number[] = JSON.parse(outcome.output.split("\n")[0] ?? "");
      if (seen.join() !== completed.slice(0, seen.length).join())
        yield `${call} saw its results as ${seen.join()}, and the journal has ${completed.join()}.`;
    }
  },

  *"an undo reverses each effect once, newest first"({ events, world, runs }) {
    const reversed = ofType(events, "call.proposed").flatMap(({ call, undoes }) =>
      undoes && world.hasLanded(call) ? undoes : [],
    );
    for (const [call, times] of Map.groupBy(reversed, (id) => id)) {
      if (times.length > 1 || !world.hasLanded(call))
        yield `${call} was reversed ${times.length} times, and ${world.hasLanded(call) ? "took" : "never took"} effect.`;
    }
    const finishedAt = new Map(ofType(events, "call.finished").map(({ call, cursor }) => [call, cursor]));
    // A composite's own rollback has an order of its own.
    const previous = new Map<string | undefined, number>();
    for (const event of events) {
      if (event.type === "undo.requested") previous.delete(undefined);
      if (event.type !== "call.proposed" || !event.undoes) continue;
      const place = finishedAt.get(event.undoes) ?? 0;
      if (place > (previous.get(event.parent) ?? Infinity)) yield `${event.undoes} was reversed out of order.`;
      previous.set(event.parent, place);
    }
    for (const { id } of runs.flatMap(({ reread }) => reread.undo?.reversed ?? [])) {
      if (!reversed.includes(id)) yield `${id} is reported as reversed, and was not.`;
    }
  },

  *"the run rests once faults stop"({ runs, events }) {
    for (const { seen, reread } of runs) {
      if (reread.status !== "done" && reread.cause !== "cancelled")
        yield `${reread.id} is ${reread.status}: ${reread.reason ?? ""}`;
      if (canonical(seen) !== canonical(reread)) yield `${reread.id} reads differently in a new process.`;
    }
    for (const { cause, reason } of ofType(events, "run.rested")) {
      if (cause === "internal" || cause === "mismatch") yield `A run rested on a fault of its own: ${reason}`;
    }
  },
};
