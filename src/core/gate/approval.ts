import { messageOf } from "../errors.ts";
import type { WaitRequest } from "../journal/events.ts";
import { type CallState, isOpen, known, lastApproval, type TreeState, type WaitState } from "../journal/state.ts";
import { canonical, digest, isJsonObject, type Json, toJson } from "../json.ts";
import type { Guard, Terms } from "../policy.ts";
import type { Scope } from "../run/scope.ts";
import { readScreenshot } from "../screenshot.ts";
import { shorten } from "../text.ts";
import type { ToolContext } from "../tool-context.ts";
import type { LookUp } from "../tool.ts";
import { lookUp } from "./hooks.ts";
import type { Invoked } from "./invoke.ts";
import type { Validated } from "./validation.ts";

export type ApprovalRequest = Extract<WaitRequest, { kind: "approval" }>;

const MAX_PREVIEW_LENGTH = 100_000;
const NO_FINGERPRINT = "unknown";

/** Puts the call to a person, with all that the approval will be bound to. */
export async function askForApproval(
  scope: Scope,
  validated: Validated,
  { reason, guards, terms }: { reason: string; guards: Guard[]; terms: Terms },
): Promise<WaitState> {
  const { call, entry, json } = validated;
  // First, so that a target which changes between the two is taken to have changed.
  if (entry.tool.kind === "leaf" && entry.tool.fingerprint) await takeFingerprint(scope, validated, "asked");
  const { preview, screenshot } = await previewOf(scope, validated);
  const destinations = guards.flatMap(({ destination }) => destination ?? []);
  const doubt = call.fingerprint === NO_FINGERPRINT ? " The state of its target could not be read." : "";
  const request: ApprovalRequest = {
    kind: "approval",
    tool: entry.name,
    input: json,
    reason: scope.host.secrets.redact(reason + doubt),
    preview,
    screenshot,
    definition: entry.digest(),
    fingerprint: call.fingerprint,
    approvers: terms.approvers,
    expiresAt: terms.expiresInMs && scope.clock.now() + terms.expiresInMs,
    ...(guards.length > 0 && { guards: guards.map(({ id }) => id) }),
    ...(destinations.length > 0 && { destinations }),
  };
  const id = scope.clock.id("wait");
  scope.record({ type: "wait.opened", wait: id, call: call.id, request });
  return known(scope.state.waits, id);
}

/** Resolves when the wait is answered, withdrawn or expired, or after a later input, which may bring a standing approval. */
export async function awaitAnswer(scope: Scope, wait: WaitState, inputs: number): Promise<void> {
  const isOver = () => !isOpen(wait) || scope.state.inputs !== inputs;
  const { expiresAt } = wait.request.kind === "approval" ? wait.request : {};
  if (expiresAt === undefined || isOver()) return scope.until(isOver);
  const decided = scope.next((done) => {
    const stops = [
      scope.pass.journal.watch(() => isOver() && done()),
      scope.clock.after(Math.max(0, expiresAt - scope.clock.now()), done),
    ];
    return () => stops.forEach((stop) => stop());
  });
  await scope.blockedOn(decided);
}

/** Names the use that is about to be made of an approval, if the state of its target should be looked at again first. */
export function fingerprintedUse({ inDoubt }: TreeState, call: CallState): string | undefined {
  const wait = lastApproval(call);
  const isBound = wait?.request.kind === "approval" && wait.request.fingerprint !== undefined;
  // An attempt that may have done something may itself have changed the target.
  const hasDoneNothing = !call.attempt || (call.attempt.effect === "write" && !inDoubt.has(call) && !call.pause);
  return isBound && wait.answer && hasDoneNothing ? `${wait.id} ${call.attempts}` : undefined;
}

export async function takeFingerprint(scope: Scope, validated: Validated, role: string): Promise<void> {
  const { call, entry } = validated;
  const found = await consult(
    scope,
    validated,
    `fingerprint-${role}`,
    entry.tool.kind === "leaf" && entry.tool.fingerprint,
  );
  const fingerprint = "value" in found && found.value !== null ? digest(canonical(found.value)) : NO_FINGERPRINT;
  if (fingerprint !== call.fingerprint) scope.record({ type: "call.fingerprinted", call: call.id, fingerprint });
}

async function previewOf(scope: Scope, validated: Validated): Promise<Pick<ApprovalRequest, "preview" | "screenshot">> {
  const found = await consult(scope, validated, "preview", validated.entry.tool.preview);
  const { text, screenshot: given } = partsOf(
    "error" in found ? `There is no preview: ${messageOf(found.error)}` : found.value,
  );
  const shown = scope.host.secrets.redactValue(text ?? "");
  const preview =
    shorten(typeof shown === "string" ? shown : JSON.stringify(shown, null, 2), MAX_PREVIEW_LENGTH) || undefined;
  const screenshot = given === undefined || given === null ? undefined : readScreenshot(given);
  if (typeof screenshot !== "string") return { preview, screenshot };
  scope.warn(`The screenshot in the preview of \`${validated.entry.name}\` is left out: ${screenshot}.`);
  return { preview };
}

/** Any other value is shown as JSON. */
function partsOf(value: Json): { text?: Json; screenshot?: Json } {
  const hasParts = isJsonObject(value) && ("screenshot" in value || Object.keys(value).every((key) => key === "text"));
  return hasParts ? value : { text: value };
}

type Hook = ((input: unknown, context: ToolContext) => unknown) | LookUp<unknown, unknown, unknown>;

/** A look-up that an earlier process finished is stale, and is made afresh. */
async function consult(
  scope: Scope,
  validated: Validated,
  role: string,
  hook: Hook | undefined | false,
): Promise<Invoked<Json>> {
  const { call, entry } = validated;
  // A pattern may give the same hook to the tool that it looks up with, which would never end.
  if (!hook || (typeof hook === "object" && /\.(preview|fingerprint)/.test(call.id))) return { value: null };
  const made = call.nested.filter(({ id, outcome }) => outcome && id.startsWith(`${call.id}.${role}`)).length;
  const bound = typeof hook === "function" ? hook.bind(entry.tool, validated.input()) : hook;
  const found = await lookUp(
    scope,
    validated,
    entry.tool.kind === "leaf" ? entry.tool : {},
    `${role}${made + 1}`,
    bound,
  );
  try {
    return "value" in found ? { value: toJson(found.value) } : found;
  } catch (error) {
    return { error };
  }
}
