import { StreamResponse, type TaskPushNotificationConfig as Config } from "@a2a-js/sdk";
import { V03PushNotificationSerializer } from "@a2a-js/sdk/compat/v0_3/server";
import { RequestMalformedError } from "@a2a-js/sdk/errors";
import { z } from "zod";
import { canonical, digest } from "../../core/json.ts";
import type { Log } from "../../core/log.ts";
import type { Subscription } from "../../core/records.ts";
import type { RetryOptions } from "../../core/retry.ts";
import type { Store } from "../../core/store.ts";
import { type Due, Outbox } from "../../runtime/outbox/outbox.ts";
import { judgeUrl, post } from "../../runtime/outbox/post.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { EgressPolicy } from "../../sandbox/egress/policy.ts";
import type { Mask } from "../api/privacy.ts";
import { isFinal } from "./conversation.ts";
import type { Conversations, Found } from "./conversations.ts";
import { checkId } from "./intake.ts";
import { TaskView } from "./render.ts";

const KIND = "a2a";
const MAX_CONFIGS = 10;

const headerText = z.string().regex(/^[ -~]{0,8000}$/);
const hookSchema = z.object({
  id: z.string(),
  url: z.string().max(2000),
  token: headerText,
  scheme: z.string().regex(/^[\w.+-]{0,100}$/),
  credentials: headerText,
  isLegacy: z.boolean(),
  /** The server's public URL, for links to files. */
  base: z.string(),
  /** The id of the API key that set it. */
  key: z.string().optional(),
});
const targetSchema = hookSchema.extend({ taskId: z.string() });

type Hook = z.output<typeof hookSchema>;

export interface PushOptions {
  allowedHosts: readonly string[];
  retry?: RetryOptions;
  mask: Mask;
  log: Log;
}

/** Push notifications. Each config is a subscription, and each change of its task's status is one delivery. */
export class Push {
  readonly #store: Store;
  readonly #conversations: Conversations;
  readonly #policy: EgressPolicy;
  readonly #outbox: Outbox;
  readonly #mask: Mask;
  /** Configs are set in turn, or several at once would each find room. */
  #setting: Promise<unknown> = Promise.resolve();

  constructor(runtime: Runtime, conversations: Conversations, { allowedHosts, retry, mask, log }: PushOptions) {
    this.#store = runtime.internals.host.store;
    this.#conversations = conversations;
    this.#policy = new EgressPolicy({ allowedHosts });
    this.#mask = mask;
    this.#outbox = new Outbox(runtime, { kind: KIND, next: (subscription) => this.#next(subscription), retry, log });
  }

  /** Refuses a config that could not be delivered to. No error quotes it. */
  async accept(
    { id, url, token, authentication }: Config,
    how: Pick<Hook, "isLegacy" | "base" | "key">,
  ): Promise<Hook> {
    checkId("id", id);
    const { scheme = "", credentials = "" } = authentication ?? {};
    const hook = hookSchema.safeParse({
      id: id || digest(url ?? "").slice(0, 16),
      url,
      token,
      scheme,
      credentials,
      ...how,
    });
    if (!hook.success)
      throw new RequestMalformedError(
        `The push config's \`${String(hook.error.issues[0]?.path[0])}\` must be one short line of ASCII text.`,
      );
    if (credentials && !scheme)
      throw new RequestMalformedError("The push config's `credentials` need a scheme, such as Bearer.");
    const verdict = await judgeUrl(this.#policy, url);
    if (!verdict)
      throw new RequestMalformedError("The push config's `url` must be http or https, with no user or password.");
    if (verdict.status === "refused")
      throw new RequestMalformedError(
        "This server does not push to that host. Its operator can list it in `serve.a2a.push.allowedHosts`.",
      );
    return hook.data;
  }

  /** Adds a config, which is first told of the status at the event `from`, or replaces the one that has its id. */
  set(found: Found, hook: Hook, from: number): Promise<Config> {
    const config = this.#setting.then(() => this.#set(found, hook, from));
    this.#setting = config.catch(() => {});
    return config;
  }

  async #set(found: Found, hook: Hook, from: number): Promise<Config> {
    const { tree } = found.conversation;
    const target = { ...hook, taskId: found.task.id };
    const id = keyOf(found, hook.id);
    for (let attempt = 0; attempt < 5; attempt++) {
      const others = await this.#subscriptions(found);
      const earlier = others.find((each) => each.id === id);
      if (!earlier && others.length >= MAX_CONFIGS)
        throw new RequestMalformedError(`A task can have ${MAX_CONFIGS} push configs. Delete one first.`);
      if (earlier?.failures === 0 && canonical(earlier.target) === canonical(target)) return configOf(earlier);
      const isSet = earlier
        ? await this.#outbox.retarget(earlier, target)
        : await this.#outbox.add({ tree, id, target, cursor: from - 1 });
      if (isSet) return configOf({ target });
    }
    throw new RequestMalformedError("The push config kept changing while it was being set. Try again.");
  }

  async list(found: Found): Promise<Config[]> {
    return (await this.#subscriptions(found)).map(configOf);
  }

  remove(found: Found, id: string): Promise<void> {
    return this.#store.removeSubscription(found.conversation.tree, keyOf(found, id));
  }

  close(): Promise<void> {
    return this.#outbox.close();
  }

  async #subscriptions({ conversation: { tree }, task }: Found): Promise<Subscription[]> {
    return (await this.#store.subscriptions({ tree })).filter(
      ({ kind, target }) => kind === KIND && target.taskId === task.id,
    );
  }

  async #next({ target, cursor }: Subscription): Promise<Due> {
    const { taskId, url, token, scheme, credentials, isLegacy, base, key } = targetSchema.parse(target);
    const found = await this.#conversations.find(taskId);
    if (!found) return { cursor, isLast: true };
    const status = found.task.statuses.find((each) => each.cursor > cursor);
    if (!status) return { cursor: found.conversation.cursor, isLast: isFinal(found.task.status) };
    const keys = key === undefined ? [] : await this.#store.keys();
    if (keys.some(({ id, revokedAt }) => id === key && revokedAt !== undefined)) return { cursor, isLast: true };

    const value = new TaskView(found, base, this.#mask).task({ status, historyLength: 0 });
    const update: StreamResponse = { payload: { $case: "task", value } };
    const { body, contentType } = isLegacy
      ? new V03PushNotificationSerializer().serialize(update)
      : { body: JSON.stringify(StreamResponse.toJSON(update)), contentType: "application/a2a+json" };
    const headers = {
      "content-type": contentType,
      ...(token && { "x-a2a-notification-token": token }),
      ...(scheme && credentials && { authorization: `${scheme} ${credentials}` }),
    };
    return {
      cursor: status.cursor,
      isLast: isFinal(status),
      send: (signal) => post(this.#policy, { url, headers, body }, signal),
    };
  }
}

function keyOf({ task }: Found, id: string): string {
  return `${KIND} ${task.id} ${id}`;
}

/** Credentials are never given back. */
function configOf({ target }: Pick<Subscription, "target">): Config {
  const { id, taskId, url, token, scheme } = targetSchema.parse(target);
  return { tenant: "", id, taskId, url, token, authentication: scheme ? { scheme, credentials: "" } : undefined };
}
