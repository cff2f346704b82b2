import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { gatewayAgent } from "../../src/server/index.ts";
import { deskTools, desk, earnProposal, REST } from "./api-support.ts";
import { writeBuild } from "./console-support.ts";

const OPEN = [
  "GET /healthz",
  "GET /readyz",
  "GET /openapi.json",
  "GET /oauth/callback",
  "GET /.well-known/oauth-protected-resource",
  "GET /.well-known/oauth-protected-resource/mcp",
  "GET /.well-known/oauth-protected-resource/mcp/:server",
  "GET /.well-known/agent-card.json",
  "GET /a2a/:agent/.well-known/agent-card.json",
];

/** Its only credential is the token that a remote agent was given for one call. */
const PUSH = "POST /a2a-push/:run";

/** Its only credential is a signature over the body. */
const HOOK = "POST /hooks/:trigger";
const TRIGGERS = { orders: { webhook: { scheme: "hmac", secret: "a-test-secret" } } };

/** The console's own, and what each answers to a request with no credential and no body. */
const CONSOLE = {
  "GET /": 302,
  "GET /console": 302,
  "GET /console/": 200,
  "GET /console/:file{.+}": 200,
  "POST /console/session": 400,
  "DELETE /console/session": 204,
};

/**
 * Each other route, and what it answers to these callers about something of ann's:
 * ann with `run`, bob with `run`, dana with `approve`, ann with both roles, eve with both roles, and an admin.
 * A 0 stands for a caller who is let in, whatever the answer then is.
 */
const GUARDED = {
  "POST /v1/runs": [[201, 201, 403, 201, 201, 201], { prompt: "Hi" }],
  "GET /v1/runs": [[200, 200, 200, 200, 200, 200]],
  "GET /v1/runs/:run": [[200, 404, 200, 200, 200, 200]],
  "GET /v1/runs/:run/events": [[200, 404, 200, 200, 200, 200]],
  "GET /v1/runs/:run/stream": [[200, 404, 200, 200, 200, 200]],
  "GET /v1/runs/:run/artifacts": [[200, 404, 200, 200, 200, 200]],
  "GET /v1/runs/:run/artifacts/:path{.+}": [[0, 404, 0, 0, 0, 0]],
  "POST /v1/runs/:run/messages": [[200, 404, 403, 200, 403, 200], { message: "Hi" }],
  "POST /v1/runs/:run/signals": [[200, 404, 403, 200, 403, 200], { name: "paid" }],
  "POST /v1/runs/:run/resume": [[200, 404, 403, 200, 403, 200]],
  "POST /v1/runs/:run/cancel": [[200, 404, 403, 200, 403, 200]],
  "GET /v1/runs/:run/undo": [[200, 404, 200, 200, 200, 200]],
  "POST /v1/runs/:run/undo": [[403, 403, 200, 403, 200, 200]],
  "GET /v1/runs/:run/budget": [[200, 404, 200, 200, 200, 200]],
  "GET /v1/runs/:run/diff": [[200, 404, 200, 200, 200, 200]],
  "GET /v1/inbox": [[200, 200, 200, 200, 200, 200]],
  "GET /v1/waits/:wait/screenshot": [[200, 404, 200, 200, 200, 200]],
  "GET /v1/tools/stats": [[403, 403, 200, 200, 200, 200]],
  "GET /v1/approvals": [[200, 200, 200, 200, 200, 200]],
  "POST /v1/approvals/:approval/revoke": [[403, 403, 200, 200, 200, 200]],
  "POST /v1/proposals/:proposal/accept": [[403, 403, 200, 403, 200, 200]],
  "GET /v1/spend": [[200, 200, 200, 200, 200, 200]],
  "GET /v1/waits": [[200, 200, 200, 200, 200, 200]],
  "GET /v1/waits/:wait": [[200, 404, 200, 200, 200, 200]],
  "POST /v1/waits/:wait/approve": [[403, 403, 200, 403, 200, 200]],
  "POST /v1/waits/:wait/deny": [[200, 404, 200, 200, 200, 200]],
  "POST /v1/waits/:wait/answer": [[200, 404, 200, 200, 200, 200], { value: 1 }],
  "POST /v1/calls/:call/settle": [[403, 403, 200, 403, 200, 200], { happened: true }],
  "GET /v1/triggers": [[403, 403, 200, 200, 200, 200]],
  "POST /v1/triggers/:trigger/fire": [[403, 403, 403, 403, 403, 200]],
  "GET /v1/deliveries": [[403, 403, 200, 200, 200, 200]],
  "GET /v1/deliveries/:delivery": [[403, 403, 200, 200, 200, 200]],
  "POST /v1/deliveries/:delivery/replay": [[403, 403, 403, 403, 403, 200]],
  "GET /v1/me": [[200, 200, 200, 200, 200, 200]],
  "GET /v1/agents": [[200, 200, 200, 200, 200, 200]],
  "GET /v1/agents/:agent/tools": [[200, 200, 200, 200, 200, 200]],
  "GET /v1/accounts": [[200, 200, 403, 200, 200, 200]],
  "POST /v1/accounts/:server/link": [[0, 0, 403, 0, 0, 0]],
  "POST /v1/accounts/:server/unlink": [[0, 0, 403, 0, 0, 0]],
  "GET /metrics": [[403, 403, 403, 403, 403, 200]],
  "ALL /mcp": [[0, 0, 403, 0, 0, 0], { jsonrpc: "2.0", id: 1, method: "ping" }],
  "ALL /mcp/:server": [[0, 0, 403, 0, 0, 0], { jsonrpc: "2.0", id: 1, method: "ping" }],
  "POST /ag-ui/:agent": [[200, 200, 403, 200, 200, 200], { threadId: "t", runId: "r", messages: [] }],
  "GET /ag-ui/:agent/:thread/messages": [[200, 200, 403, 200, 200, 200]],
  "POST /ui/:agent": [[0, 0, 403, 0, 0, 0], { id: "t", messages: [] }],
  "GET /ui/:agent/:thread/stream": [[204, 204, 403, 204, 204, 204]],
  "GET /ui/:agent/:thread/messages": [[200, 200, 403, 200, 200, 200]],
  "POST /a2a/:agent": [[200, 200, 403, 200, 200, 200], { jsonrpc: "2.0", id: 1, method: "ListTasks" }],
  "POST /a2a/:agent/": [[200, 200, 403, 200, 200, 200], { jsonrpc: "2.0", id: 1, method: "ListTasks" }],
};
const CALLERS = [
  ["ann"],
  ["bob"],
  ["dana", "approve"],
  ["ann", "run", "approve"],
  ["eve", "run", "approve"],
  ["root", "admin"],
];

async function scene(route) {
  const screenshot = { mediaType: "image/jpeg", data: "/9j/" };
  const refund = { ...deskTools().refund, preview: () => ({ screenshot }) };
  const runtime = /:(trigger|delivery)/.test(route) ? { triggers: TRIGGERS } : {};
  const made = await desk({ tools: { refund }, others: [gatewayAgent({})], runtime });
  const prompt = /\/(answer|signals)/.test(route) ? "survey" : route.includes(":wait") ? "refund" : "lose";
  /** The ids of a new run of ann's. */
  async function fresh() {
    const { approvals, triggers } = made.runtime;
    if (/:(approval|proposal)/.test(route)) for (const { id } of await approvals.list()) await approvals.revoke(id);
    const proposal = /:(approval|proposal)/.test(route) ? await earnProposal(made) : undefined;
    const approval = route.includes(":approval") ? (await approvals.accept(proposal)).id : undefined;
    const delivery = route.includes(":delivery")
      ? (await triggers.follow((await triggers.fire("orders")).id)).id
      : undefined;
    const { id, waits, unsettled } = await made.ann.start({ prompt, ...REST });
    return { run: id, wait: waits[0]?.id, call: unsettled[0]?.id, proposal, approval, delivery };
  }
  async function ask(token, ids) {
    const names = { ...ids, agent: "desk", thread: "t", server: "crm", trigger: "orders", path: "a.txt" };
    const line = route.replace("ALL", "POST").replace(/:(\w+)(\{.*\})?/g, (_, name) => names[name]);
    const response = await made.request(line, { token, body: GUARDED[route][1] });
    return { status: response.status, text: await response.text() };
  }
  return { ...made, fresh, ask };
}

/** What the library would take for the same ids. */
function notWhole(ids) {
  const changed = (change) => Object.fromEntries(Object.entries(ids).map(([kind, id]) => [kind, id && change(id)]));
  const swapped = { run: ids.wait ?? ids.call, wait: ids.run, call: ids.run };
  return [changed(() => "last"), changed((id) => id.slice(0, -1)), changed((id) => id.split("_")[1]), swapped];
}

test("every route is listed here, and each under /v1 is in the OpenAPI document", async () => {
  const { server, request } = await desk({}, { consoleFolder: writeBuild() });
  const routes = server.routes.map(({ method, path }) => `${method} ${path}`);
  expect(routes.toSorted()).toEqual([...OPEN, PUSH, HOOK, ...Object.keys(CONSOLE), ...Object.keys(GUARDED)].toSorted());
  for (const route of OPEN)
    expect((await request(route.replace(":agent", "desk"))).status, route).toBe(route.includes("oauth/") ? 400 : 200);
  for (const [route, status] of Object.entries(CONSOLE)) {
    const line = route.replace(":file{.+}", "assets/index-1a2b.js");
    expect((await request(line, { redirect: "manual" })).status, route).toBe(status);
  }
  expect((await request("GET /v1/nothing")).status).toBe(401);

  const { paths } = await (await request("GET /openapi.json")).json();
  const documented = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace(/\{(\w+)\}/g, ":$1")}`),
  );
  const versioned = routes.filter((route) => route.includes("/v1/")).map((route) => route.replace("{.+}", ""));
  expect(documented.toSorted()).toEqual(versioned.toSorted());
  expect(paths["/v1/triggers/{trigger}/fire"].post.description).toBe("Roles: admin.");
});

test.each(Object.keys(GUARDED))("%s lets in only those who may, and takes only whole ids", async (route) => {
  const { key, fresh, ask, runtime } = await scene(route);
  const revoked = await runtime.keys.create({ principal: "ann", roles: ["admin"] });
  await runtime.keys.revoke(revoked.key.id);
  const untouched = await fresh();
  const before = await runtime.audit.events(untouched.run);
  for (const token of [undefined, "flk_wrong", revoked.token]) expect((await ask(token, untouched)).status).toBe(401);

  for (const [index, caller] of CALLERS.entries()) {
    const token = await key(...caller);
    const wanted = GUARDED[route][0][index];
    // A subject has one proposal at a time, so there is none to keep untouched.
    const isKept = wanted >= 400 && !route.includes(":proposal");
    const { status, text } = await ask(token, isKept ? untouched : await fresh());
    expect(wanted === 0 && ![401, 403].includes(status) && status < 500 ? 0 : status, `${caller.join()}: ${text}`).toBe(
      wanted,
    );
    if (caller[0] !== "bob") continue;
    expect(text).not.toContain(untouched.run);
    // Someone else's is told from one that is not there by nothing.
    const none = await ask(token, {
      run: "run_0000000000000000",
      wait: "wait_0000000000000000",
      call: "call_0000000000000000",
    });
    expect(/:(run|wait|call)/.test(route) ? none : { status, text }).toEqual({ status, text });
  }
  const root = await key("root", "admin");
  const live = /:(approval|proposal)/.test(route) ? await fresh() : untouched;
  for (const ids of /:(run|wait|call|approval|proposal|delivery)/.test(route) ? notWhole(live) : [])
    expect((await ask(root, ids)).status).toBe(404);
  expect(await runtime.audit.events(untouched.run)).toEqual(before);
});

test("no key of ours stands in for the token of a push", async () => {
  const { ann, key, request } = await desk();
  const { id } = await ann.start({ prompt: "survey", ...REST });
  for (const token of [undefined, ann.token, await key("root", "admin")])
    expect((await request(PUSH.replace(":run", id), { token, body: {} })).status).toBe(401);
});

test("a webhook takes a signature, and no key of ours in its place", async () => {
  const { ann, key, request, runtime } = await desk({ runtime: { triggers: TRIGGERS } });
  const post = async (options) =>
    (await request(HOOK.replace(":trigger", "orders"), { body: "{}", ...options })).status;
  const signed = (secret) => ({ "x-signature": createHmac("sha256", secret).update("{}").digest("hex") });
  for (const token of [undefined, ann.token, await key("root", "admin")]) expect(await post({ token })).toBe(401);
  expect(await post({ headers: signed("another-secret") })).toBe(401);
  expect(await runtime.triggers.deliveries()).toEqual([]);
  expect(await post({ headers: signed(TRIGGERS.orders.webhook.secret) })).toBe(202);
});

test("an admin may approve their own call", async () => {
  const root = await (await desk()).as("root", "admin");
  const { waits } = await root.start({ prompt: "refund", ...REST });
  expect((await root.approve(waits[0].id, REST)).status).toBe("done");
});
