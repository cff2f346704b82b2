import { messageOf } from "../errors.ts";
import { settleRequest } from "../journal/finish.ts";
import { type CallState, rootOf } from "../journal/state.ts";
import { digest } from "../json.ts";
import { withoutData } from "../labels.ts";
import { type Model, ModelError, type ModelReply, type ModelRequest, NO_TOKENS } from "../model.ts";
import type { Case, Classifier, PolicyCall, Score, Unscored } from "../policy.ts";
import { reserve } from "../run/budget.ts";
import { costOf } from "../run/cost.ts";
import { boundOf, unknownPriceMessage } from "../run/request-bound.ts";
import type { Pass, Scope } from "../run/scope.ts";
import { streamReply } from "../run/stream.ts";
import { shorten } from "../text.ts";
import { type Permit, Throttle } from "../throttle.ts";
import { destinationsOf } from "./outward-guard.ts";
import type { Validated } from "./validation.ts";

const TIMEOUT_MS = 30_000;
const MAX_AT_ONCE = 8;
/** The key of a request that never reported, which stands for no score. */
export const LOST = "lost";

const throttles = new WeakMap<Pass, Throttle>();

const failed = (error: unknown): Score => ({ action: "ask", reason: `The classifier failed: ${messageOf(error)}` });

/** What the classifier has said of these very arguments, and the key to keep that under. */
export function scoreOf({ call, entry, json }: Validated, { id }: Classifier): ReturnType<Case["scoreOf"]> {
  const key = digest([id, entry.digest(), json]).slice(0, 16);
  return { key, score: call.scores?.get(key) };
}

/** Has a classifier score a call, within the run's budget, and journals what it said. Whatever goes wrong, the call asks. */
export async function score(scope: Scope, validated: Validated, judged: PolicyCall, unscored: Unscored): Promise<void> {
  const { call, entry, json } = validated;
  if (call.scoring) recordScore(scope, call, LOST, failed("its request was lost."), writeOff(call));
  // The journal's form of the arguments, which is without any secret that their schema put in.
  const shown = { ...judged, input: json, destinations: destinationsOf({ entry, input: () => structuredClone(json) }) };

  const throttle = throttles.get(scope.pass) ?? new Throttle({ concurrency: MAX_AT_ONCE });
  throttles.set(scope.pass, throttle);
  const permit = await scope.blockedOn(scope.next<Permit>((done) => throttle.request(scope.clock, done)));
  await requestScore(scope, call, shown, unscored).finally(() => permit.release());
}

async function requestScore(
  scope: Scope,
  call: CallState,
  judged: PolicyCall,
  { classifier, key }: Unscored,
): Promise<void> {
  const record = (found: Score, cost: object) => recordScore(scope, call, key, found, cost);
  const prepare = async () => {
    const said = rootOf(scope.state).said.map(({ text }) => withoutData(text));
    const model = await classifier.model();
    return { model, request: classifier.request(judged, said, model) };
  };
  const ready = await scope.unlessHalted(prepare().catch((error: unknown) => ({ error })));
  if ("error" in ready) return record(failed(ready.error), {});

  const { model, request } = ready;
  const reserved = boundOf(model, request);
  let isUnpriced = false;
  await reserve(scope, (room) => {
    isUnpriced = room.usd < Infinity && model.price?.(NO_TOKENS) === undefined;
    const spend = isUnpriced ? {} : reserved;
    return { spend, event: { type: "call.scoring", call: call.id, model: model.id, reserved: spend } };
  });
  await scope.pass.journal.flush();
  const open = { request: call.scoring };
  if (isUnpriced) return record(failed(unknownPriceMessage(model)), settleRequest(open, {}));

  const reply = await ask(scope, model, request).catch((error: unknown) => ({ error }));
  if (!("error" in reply)) return record(classifier.read(reply), costOf(open, model, reply, 0));
  // An interrupted request is left as a crash would leave it, and made again.
  scope.check();
  const isFree = reply.error instanceof ModelError && reply.error.unbilled;
  record(failed(reply.error), isFree ? settleRequest(open, {}) : writeOff(call));
}

function recordScore(scope: Scope, call: CallState, key: string, { reason, ...rest }: Score, cost: object): void {
  const scored = { ...rest, reason: shorten(scope.host.secrets.redact(reason), 1000) };
  scope.record({ type: "call.scored", call: call.id, key, score: scored, usd: 0, spent: {}, ...cost });
}

/** A request that was sent and never answered may have been charged for, so it keeps its reservation. */
function writeOff({ scoring }: CallState): object {
  return { ...settleRequest({ request: scoring }, scoring?.reserved ?? {}), isUnconfirmed: true };
}

function ask(scope: Scope, model: Model, request: ModelRequest): Promise<ModelReply> {
  return scope.within(async (inner) => {
    const reason = `it gave no answer in ${TIMEOUT_MS / 1000} seconds.`;
    const stopTimer = scope.clock.after(TIMEOUT_MS, () =>
      inner.stop({ status: "stopped", reason, aborts: "everything" }),
    );
    try {
      return await streamReply(inner, model, request, { text: "", isQuiet: true });
    } catch (error) {
      throw inner.halt?.reason === reason ? new Error(reason) : error;
    } finally {
      stopTimer();
    }
  });
}
