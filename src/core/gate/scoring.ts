import { messageOf } from "../errors.ts";
import { settleRequest } from "../journal/finish.ts";
import { rootOf } from "../journal/state.ts";
import { type Model, ModelError, type ModelReply, type ModelRequest, NO_TOKENS } from "../model.ts";
import type { Classifier, PolicyCall, Score } from "../policy.ts";
import { reserve } from "../run/budget.ts";
import { costOf } from "../run/cost.ts";
import { boundOf, unknownPriceMessage } from "../run/request-bound.ts";
import type { Scope } from "../run/scope.ts";
import { streamReply } from "../run/stream.ts";
import { shorten } from "../text.ts";
import type { Validated } from "./validation.ts";

const TIMEOUT_MS = 30_000;

/** Has a classifier score a call, within the run's budget, and journals what it said. Whatever goes wrong, the call asks. */
export async function score(
  scope: Scope,
  { call }: Validated,
  judged: PolicyCall,
  { classifier, key }: { classifier: Classifier; key: string },
): Promise<void> {
  const failed = (error: unknown): Score => ({ action: "ask", reason: `The classifier failed: ${messageOf(error)}` });
  const record = ({ reason, ...rest }: Score, cost: object) => {
    const scored = { ...rest, reason: shorten(scope.host.secrets.redact(reason), 1000) };
    scope.record({ type: "call.scored", call: call.id, key, score: scored, usd: 0, spent: {}, ...cost });
  };
  const prepare = async () => {
    const said = rootOf(scope.state).said.map(({ text }) => text);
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
  record(failed(reply.error), { ...settleRequest(open, isFree ? {} : reserved), isUnconfirmed: !isFree });
}

function ask(scope: Scope, model: Model, request: ModelRequest): Promise<ModelReply> {
  return scope.within(async (inner) => {
    const stopTimer = scope.clock.after(TIMEOUT_MS, () => inner.stop({ status: "stopped", aborts: "everything" }));
    return streamReply(inner, model, request, { text: "", isQuiet: true }).finally(stopTimer);
  });
}
