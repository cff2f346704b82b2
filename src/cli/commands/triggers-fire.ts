import { FairleadError } from "../../core/errors.ts";
import type { Run } from "../../core/journal/view.ts";
import type { Json } from "../../core/json.ts";
import { plural } from "../../core/text.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { FollowOptions } from "../../runtime/trees/trees.ts";
import type { Delivery } from "../../runtime/triggers/views.ts";
import { readPayload } from "../../server/triggers/payload.ts";
import { configFor } from "../config.ts";
import { EXIT } from "../exit-codes.ts";
import { Follower } from "../follow.ts";
import { withRuntime } from "../open.ts";
import { type GlobalOptions, userName } from "../options.ts";
import { readFileOrStdin } from "../prompt-input.ts";
import { paragraph } from "../terminal/layout.ts";
import { printResult } from "../terminal/output.ts";
import { warn } from "../terminal/warn.ts";

type Options = GlobalOptions & { detach?: boolean };

interface FireOptions extends Options, Partial<Record<"payload" | "type" | "sender" | "key" | "id", string>> {
  filter?: boolean;
}

/** The delivery has no run to report. */
class NotBegun extends Error {}

export async function fire(options: FireOptions, trigger: string): Promise<number> {
  const { id, type, sender = userName(), key, filter } = options;
  const payload = options.payload === undefined ? undefined : await payloadIn(options.payload);
  return withTriggers(options, async (runtime) => {
    const fired = await runtime.triggers.fire(trigger, { id, type, sender, key, payload }, { filter });
    if (fired.isRepeat) warn("An event with this id has already come, so nothing new is started.");
    return seeThrough(runtime, options, fired);
  });
}

export async function replay(options: Options & { failed?: string }, id: string | undefined): Promise<number> {
  if ((id === undefined) === (options.failed === undefined))
    throw new FairleadError("usage", "Name a delivery, or pass --failed TRIGGER, and not both.");
  return withTriggers(options, async (runtime) => {
    const { triggers } = runtime;
    if (id !== undefined) return seeThrough(runtime, options, await triggers.replay(id));
    const replayed = await triggers.replayFailed(options.failed ?? "");
    printResult(options, replayed, () => [
      `Made ${plural(replayed.length, "event")} pending, for a server to work on.`,
    ]);
    return EXIT.done;
  });
}

async function withTriggers(options: Options, work: (runtime: Runtime) => Promise<number>): Promise<number> {
  const config = await configFor({ config: options.config });
  for (const warning of config.warnings) warn(warning);
  return withRuntime(config.runtimeOptions, work);
}

async function seeThrough(runtime: Runtime, options: Options, given: Delivery): Promise<number> {
  let delivery = given;
  const carryOut = async (follow: FollowOptions): Promise<Run> => {
    delivery = await runtime.triggers.follow(delivery.id, follow);
    const hasRun = delivery.run !== undefined && (await runtime.internals.host.store.find(delivery.run)).length > 0;
    if (delivery.run === undefined || !hasRun) throw new NotBegun();
    return runtime.get(delivery.run);
  };
  try {
    const history = delivery.run === undefined ? [] : await runtime.audit.events(delivery.run).catch(() => []);
    if (!options.detach) return await new Follower(runtime, options, history).finish(carryOut);
  } catch (error) {
    if (!(error instanceof NotBegun)) throw error;
  }
  const { id, status, reason } = delivery;
  const isQueued = status === "pending" && reason === undefined;
  printResult(options, delivery, () => [
    paragraph(`${id} is ${status}. ${isQueued ? "A server will work on it in its turn." : (reason ?? "")}`),
  ]);
  if (options.detach || status === "ignored") return EXIT.done;
  return isQueued ? EXIT.waiting : EXIT.failed;
}

/** A file that is empty, or is meant as JSON and is not, would otherwise pass for text. */
async function payloadIn(path: string): Promise<Json> {
  const text = await readFileOrStdin(path);
  const payload = readPayload(Buffer.from(text), null);
  const name = path === "-" ? "Standard input" : path;
  if (text.trim() === "")
    throw new FairleadError("usage", `${name} is empty. For an event with no payload, leave out --payload.`);
  if (payload !== text) return payload;
  if (/^\s*[[{]/.test(text)) throw new FairleadError("usage", `${name} starts like JSON, but is not valid JSON.`);
  if (/\.json$/i.test(path))
    throw new FairleadError("usage", `${name} is not valid JSON. Remove any comment or code fence from it.`);
  return payload;
}
