import type { Draft, DraftCheck, Step } from "../ensemble.ts";
import { messageOf } from "../errors.ts";
import type { Catalog } from "../gate/catalog.ts";
import type { SummaryRequest } from "../journal/events.ts";
import { settleRequest } from "../journal/finish.ts";
import { type Additions, corrects, nextMessages, requestOf } from "../journal/history.ts";
import { hasUnreadMessage } from "../journal/state.ts";
import { canonical } from "../json.ts";
import { type Model, ModelError, type ToolDefinition } from "../model.ts";
import { shorten } from "../text.ts";
import { reserve } from "./budget.ts";
import { costOf } from "./cost.ts";
import { problemWithDraft } from "./demands.ts";
import { estimateRequest } from "./request-bound.ts";
import type { Scope } from "./scope.ts";
import { streamReply } from "./stream.ts";

/** What every request of a step is made with. */
export interface Setup {
  instructions: string;
  tools: readonly ToolDefinition[];
  catalog: Catalog;
}

/** A request that has ended, and whose reservation still stands. */
export type Ended = { model: Model; reason?: string } & (
  | { draft: Draft; error?: undefined }
  | { draft?: undefined; error: ModelError; partialText: string }
);

/** The requests of one step, one at a time. The last stays unsettled, so that one event can both pay for it and take it. */
export class Requests implements Step {
  readonly previous: string | undefined;
  readonly isCorrection: boolean;
  /** It may be changed between requests. */
  summary: SummaryRequest | undefined;
  readonly #scope: Scope;
  readonly #setup: Setup;
  #additions: Additions;
  #ended: Ended | undefined;

  constructor(scope: Scope, setup: Setup, additions: Additions, summary?: SummaryRequest) {
    this.#scope = scope;
    this.#setup = setup;
    this.#additions = additions;
    this.summary = summary;
    const { repliedBy, isCorrecting = false } = scope.run;
    this.previous = hasUnreadMessage(scope.run) ? undefined : repliedBy;
    this.isCorrection = isCorrecting || corrects(scope.run, additions);
  }

  get isSummary(): boolean {
    return this.summary !== undefined;
  }

  async ask(model: Model, { isQuiet = this.isSummary } = {}): Promise<Draft> {
    const [scope, additions, summary] = [this.#scope, this.#additions, this.summary];
    const { run } = scope;
    this.settle();
    configure(scope, model, this.#setup);
    let maxOutputTokens: number | undefined;
    await reserve(scope, (room) => {
      const { spend, rationed, ...bound } = estimateRequest(scope, model, nextMessages(run, additions), room, summary);
      maxOutputTokens = bound.maxOutputTokens;
      const event = { ...additions, summary, maxOutputTokens, rationed, reserved: spend };
      return { spend, rationed, event: { type: "model.requested", ...event } };
    });
    this.#additions = { required: additions.required };
    await scope.pass.journal.flush();

    const streamed = { text: "", isQuiet };
    try {
      const reply = await streamReply(scope, model, requestOf(run, { summary, maxOutputTokens }), streamed);
      for (const warning of reply.warnings ?? []) scope.warn(warning);
      this.#ended = { model, draft: { ...reply, model: model.id } };
      return this.#ended.draft;
    } catch (thrown) {
      const error = thrown instanceof ModelError ? thrown : new ModelError(messageOf(thrown));
      this.#ended = { model, error, partialText: isQuiet ? "" : streamed.text };
      throw error;
    }
  }

  passOver(reason: string): void {
    if (this.#ended) this.#ended.reason = reason;
  }

  problemWith(draft: Draft, check?: DraftCheck): Promise<string | undefined> {
    return this.#scope.unlessHalted(problemWithDraft(this.#scope, this.#setup.catalog, draft, check));
  }

  now(): number {
    return this.#scope.clock.now();
  }

  warn(message: string): void {
    this.#scope.warn(message);
  }

  /** Hands over the last request, for the caller to settle, if it ended in this. */
  take(result: Draft | ModelError): Ended | undefined {
    const ended = this.#ended;
    const isLast = ended?.draft === result || ended?.error === result;
    if (isLast) this.#ended = undefined;
    else this.settle();
    return isLast ? ended : undefined;
  }

  /** Pays for the last request, whose reply is not to join the history. */
  settle(): void {
    const [scope, ended] = [this.#scope, this.#ended];
    if (!ended) return;
    this.#ended = undefined;
    const { run } = scope;
    const redacted = (text: string) => shorten(scope.host.secrets.redact(text), 2000);
    if (ended.error) {
      const spent = ended.error.unbilled ? {} : { ...run.request?.reserved, steps: 0 };
      const message = redacted(messageOf(ended.error));
      return scope.record({ type: "model.failed", message, isPassedOver: true, ...settleRequest(run, spent) });
    }
    const { text, calls } = ended.draft;
    const said = [text, ...calls.map((call) => `${call.name} ${call.arguments}`)].filter(Boolean).join("\n");
    const draft = this.isSummary ? undefined : { text: redacted(said), reason: ended.reason && redacted(ended.reason) };
    scope.record({ type: "model.settled", draft, ...costOf(run, ended.model, ended.draft, 0) });
  }
}

/** Journals what has changed since the last request. */
function configure({ run, agent, pass }: Scope, { id, settings }: Model, { instructions, tools }: Setup): void {
  const { effort, output } = agent;
  const changes = {
    ...((run.model?.id !== id || !isSame(run.model.settings, settings)) && { model: { id, settings } }),
    ...(run.instructions?.latest !== instructions && { instructions }),
    ...(!isSame(run.tools, tools) && { tools }),
    ...((run.wishes?.effort !== effort || !isSame(run.wishes?.outputSchema, output?.jsonSchema)) && {
      wishes: { effort, outputSchema: output?.jsonSchema },
    }),
  };
  if (Object.keys(changes).length > 0) pass.journal.record({ type: "run.configured", run: run.id, ...changes });
}

const texts = new WeakMap<object, string>();

/** Compares values that never change, serialising each at most once. */
function isSame(a: object | undefined, b: object | undefined): boolean {
  if (a === b || !a || !b) return a === b;
  for (const value of [a, b]) if (!texts.has(value)) texts.set(value, canonical(value));
  return texts.get(a) === texts.get(b);
}
