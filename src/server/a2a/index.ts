import { type Context, Hono } from "hono";
import { FairleadError, messageOf } from "../../core/errors.ts";
import { digest } from "../../core/json.ts";
import { suggest } from "../../core/text.ts";
import { missing, requireRole } from "../api/access.ts";
import { pathMask } from "../api/privacy.ts";
import type { Service } from "../api/service.ts";
import { baseOf } from "../auth/metadata.ts";
import type { ServerEnv } from "../identity.ts";
import type { Settings } from "../settings.ts";
import { cardOf } from "./card.ts";
import { versionIn } from "./dialect.ts";

const CARD_PATH = "/.well-known/agent-card.json";

export interface A2aServer {
  /** They need no credential. */
  cards: Hono<ServerEnv>;
  /** They need an `identity`. */
  routes: Hono<ServerEnv>;
  /** Call it before the store closes. */
  close(this: void): Promise<void>;
}

/** Serves agents over A2A. The SDK loads with the first call, or at once if there may be notifications left to push. */
export function createA2a(settings: Settings, service: Service, publicUrl: (request: Request) => URL): A2aServer {
  const { runtime, log, auth } = settings;
  const { a2a = true, limits } = settings.serve;
  const [cards, routes] = [new Hono<ServerEnv>(), new Hono<ServerEnv>()];
  if (a2a === false) return { cards, routes, close: async () => {} };

  const { agents, directReplies = false, push: { allowedHosts = [], retry } = {} } = a2a === true ? {} : a2a;
  const names = agents ? Object.keys(agents) : service.agents;
  const stranger = names.find((name) => !service.agents.includes(name));
  if (stranger !== undefined)
    throw new FairleadError(
      "usage",
      `\`serve.a2a.agents\` names \`${stranger}\`, which is not an agent.${suggest(stranger, service.agents)}`,
    );
  const canPush = allowedHosts.length > 0;
  const modifiedAt = new Date(runtime.internals.host.clock.now()).toUTCString();

  async function load() {
    const [{ Tasks }, { Push }, { answerRpc }] = await Promise.all([
      import("./tasks.ts"),
      import("./push.ts"),
      import("./rpc.ts"),
    ]);
    const [tasks, mask] = [new Tasks(service), pathMask(runtime)];
    const push = canPush ? new Push(runtime, tasks.conversations, { allowedHosts, retry, mask, log }) : undefined;
    return { answerRpc, parts: { service, tasks, push, mask, directReplies } };
  }
  let loading = canPush ? load() : undefined;
  loading?.catch((error: unknown) => log("error", "push notifications not started", { error: messageOf(error) }));

  function served(c: Context<ServerEnv>, forLegacy: boolean) {
    const name = c.req.param("agent") ?? names[0];
    if (name === undefined || !names.includes(name)) throw missing("agent");
    const base = baseOf(publicUrl(c.req.raw));
    const url = `${base}/a2a/${encodeURIComponent(name)}`;
    return { name, base, card: cardOf({ ...agents?.[name], name, url, auth, canPush }, forLegacy) };
  }

  cards.on("GET", [CARD_PATH, `/a2a/:agent${CARD_PATH}`], (c) => {
    const { card } = served(c, (versionIn(c.req.raw) ?? "0.3") === "0.3");
    const etag = `"${digest(card).slice(0, 32)}"`;
    const headers = { etag, "cache-control": "public, max-age=300", "last-modified": modifiedAt, vary: "A2A-Version" };
    return c.req.header("if-none-match")?.includes(etag)
      ? c.body(null, 304, headers)
      : Response.json(card, { headers });
  });

  routes.on("POST", ["/a2a/:agent", "/a2a/:agent/"], async (c) => {
    const identity = c.get("identity");
    requireRole(identity, ["run"]);
    const { name: agent, base, card } = served(c, false);
    const { answerRpc, parts } = await (loading ??= load());
    return answerRpc(
      parts,
      { request: c.req.raw, caller: { principal: identity.principal, agent }, card, base },
      limits.bodyBytes,
    );
  });

  return { cards, routes, close: async () => (await loading?.catch(() => {}))?.parts.push?.close() };
}
