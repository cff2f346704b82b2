import { isInput, type JournalEvent, type NewEvent } from "../../core/journal/events.ts";
import type { Journal } from "../../core/journal/journal.ts";
import { known, rootOf } from "../../core/journal/state.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { timersOf } from "../../runtime/trees/trees.ts";
import { describeCall } from "../calls.ts";
import { type Beat, Beats } from "./beats.ts";
import { approvalFor, approvalsOf, inputsFor, openingOf } from "./inputs.ts";
import { pathOfRun } from "./paths.ts";
import type { Stage } from "./stage.ts";

/** After so long a silence, a result that is held back is taken to be what the replay is waiting for. */
const SILENCE_MS = 2000;
/** A server may have to start, to list its tools. */
const PATIENCE_MS = 60_000;

/** Takes a replay through its recording event by event, until the end or the first divergence. */
export class Performance {
  readonly #runtime: Runtime;
  readonly #stage: Stage;
  readonly #tree: string;
  readonly #seen = new Set<string>();

  constructor(runtime: Runtime, stage: Stage) {
    this.#runtime = runtime;
    this.#stage = stage;
    this.#tree = rootOf(stage.take.state).id;
  }

  async run(): Promise<void> {
    const [stage, { internals }] = [this.#stage, this.#runtime];
    // The journal is held throughout, so that the stage's state stays the live one.
    await internals.act(this.#tree, { waitMs: 0 }, async (journal) => {
      const { state } = journal;
      stage.state = state;
      const beats = new Beats([state, stage.take.state], stage.take.isUnsteady);
      const stop = internals.observe((event) => {
        this.#compare(beats.of(event));
        this.#answerAgain(event);
        stage.changed();
      });
      try {
        await this.#submit(...openingOf(stage.take.events));
        await this.#follow(journal);
      } finally {
        stop();
      }
    });
  }

  async #follow(journal: Journal): Promise<void> {
    const stage = this.#stage;
    const { take } = stage;
    const beats = new Map([...take.beats.values()].map((beat) => [beat.cursor, beat]));
    const raced = new Set<JournalEvent>(take.racedCancels.values());
    const arrived: JournalEvent[] = [];
    for (const event of take.events.slice(2)) {
      if (stage.divergence) return;
      this.#cancelOnReply(journal, event);
      stage.moveTo(event);
      if (isInput(event) && !raced.has(event)) arrived.push(event);
      // Inputs in a row go in together, as a message does with the limits that it brings.
      const next = take.events[event.cursor];
      const inputs = next && isInput(next) ? [] : inputsFor(stage, arrived.splice(0));
      if (inputs.length > 0) await this.#submit(...inputs);
      const beat = beats.get(event.cursor);
      if (beat) await this.#until(() => this.#seen.has(beat.key));
      if (event.type !== "model.requested") continue;
      // A message that came during a request must not come before it.
      const run = known(take.state.runs, event.run);
      const earlier = take.turnsOf(run).filter((turn) => turn.cursor < event.cursor).length;
      await this.#until(() => (stage.requests.get(pathOfRun(run)) ?? 0) > earlier);
    }

    const missing = () => [...beats.values()].find(({ key }) => !this.#seen.has(key));
    await this.#until(() => !missing());
    const { rest } = rootOf(stage.state);
    const beat = missing();
    if (!beat) return;
    const now = rest
      ? `the run ${rest.reason ? `${rest.status} first (${rest.reason})` : `is ${rest.status} before that`}`
      : "the run never gets there";
    stage.diverge({
      cursor: beat.cursor,
      message: `${beat.subject}\n  recorded: it ${beat.phrase}\n  replayed: ${now}`,
    });
  }

  /** Any sooner, the cancel would lose the reply. Any later, the run could be done. */
  #cancelOnReply(journal: Journal, reply: JournalEvent): void {
    const stage = this.#stage;
    const cancel = stage.take.racedCancels.get(reply.cursor);
    if (!cancel) return;
    const path = pathOfRun(known(stage.take.state.runs, reply.run));
    const run = [...stage.state.runs.values()].find((each) => pathOfRun(each) === path);
    const stop = journal.watch(() => {
      if (run?.request) return;
      stop();
      journal.submit(() => inputsFor(stage, [cancel])).catch(() => {});
    });
  }

  /** Until the condition holds, or it cannot come to hold at this point of the recording. */
  async #until(isMet: () => boolean): Promise<void> {
    const stage = this.#stage;
    const isResting = () => {
      const { rest } = rootOf(stage.state);
      return rest && !(rest.status === "waiting" && timersOf(stage.state).some((time) => time <= stage.clock.now()));
    };
    while (!isMet() && !stage.divergence && !isResting()) {
      if (stage.silentMs > 0 && stage.isHolding) return;
      await stage.nextChange(SILENCE_MS);
      if (stage.silentMs === 0 || stage.isHolding) continue;
      // The gate has timers of its own, as for a composite that awaits its results in another order.
      stage.clock.advanceTo(stage.clock.now() + SILENCE_MS);
      if (stage.silentMs >= PATIENCE_MS)
        stage.diverge({
          message: `Nothing happened for ${PATIENCE_MS / 1000} seconds. A composite tool or a policy may hang.`,
        });
    }
  }

  #compare(beat: Beat | undefined): void {
    if (!beat) return;
    const { take } = this.#stage;
    const recorded = take.beats.get(beat.key);
    if (recorded?.signature === beat.signature) this.#seen.add(beat.key);
    else if (recorded || take.isWhole) {
      const message = `${beat.subject}\n  recorded: ${recorded ? `it ${recorded.phrase}` : "nothing"}\n  replayed: it ${beat.phrase}`;
      this.#stage.diverge({ cursor: recorded?.cursor, message });
    }
  }

  /** A call may ask as often as it did, and gets the same answer. */
  #answerAgain(event: JournalEvent): void {
    if (event.type !== "wait.opened" || event.request.kind !== "approval") return;
    const stage = this.#stage;
    const wait = known(stage.state.waits, event.wait);
    const asked = approvalsOf(wait.call).length;
    if (!wait.call || asked < 2) return;
    const answer = asked <= approvalsOf(stage.take.callFor(wait.call)).length && approvalFor(stage, wait);
    if (answer) this.#submit(answer).catch(() => {});
    else
      stage.diverge({
        message: `The call ${describeCall(wait.call)} now asks again after its answer: ${event.request.reason}`,
      });
  }

  async #submit(...events: NewEvent[]): Promise<void> {
    await this.#runtime.internals.act(this.#tree, { waitMs: 0 }, (journal) => journal.submit(() => events));
  }
}
