import type { Decision } from "../../runtime/inbox.ts";
import type { Identity } from "../identity.ts";
import { ANY_ROLE, missing, obstacleTo } from "./access.ts";
import { ToolLookUp } from "./inbox-tools.ts";
import { pageQuery } from "./paging.ts";
import * as replies from "./replies/index.ts";
import * as requests from "./requests.ts";
import type { Routes } from "./route.ts";
import type { Service } from "./service.ts";
import type { InboxItem } from "./types.ts";

/** What people have to decide. */
export function addInbox(routes: Routes, service: Service): void {
  const { internals } = service.runtime;
  const tools = new ToolLookUp(internals);

  function show(identity: Identity, item: Decision): InboxItem {
    if (item.kind === "question") return item;
    if (item.kind === "approval")
      return { ...item, obstacle: obstacleTo(identity, item.run, "approve", item.wait.approvers) };
    return {
      ...item,
      reason: service.showText(identity, item.reason),
      obstacle: obstacleTo(identity, item.run, "settle"),
    };
  }

  routes.add(
    {
      id: "listInbox",
      method: "get",
      path: "/v1/inbox",
      summary: "List the approvals, questions and unsettled writes, those of the newest run first",
      roles: ANY_ROLE,
      query: requests.waitQuery,
      reply: replies.pageOf(replies.inboxItem),
    },
    async ({ identity, query }) => {
      const { items, next } = await internals.inbox.page(await pageQuery(service, identity, query));
      return { items: (await tools.complete(items)).map((item) => show(identity, item)), next };
    },
  );

  routes.add(
    {
      id: "getScreenshot",
      method: "get",
      path: "/v1/waits/{wait}/screenshot",
      summary: "Read the picture that goes with an approval, open or not",
      roles: ANY_ROLE,
      reply: replies.screenshot,
    },
    async ({ identity, params }) => {
      const run = await service.find(identity, "wait", params.wait);
      const request = await internals.read(run.id, (state) => state.waits.get(params.wait)?.request);
      if (request?.kind === "approval" && request.screenshot) return request.screenshot;
      throw missing("screenshot");
    },
  );
}
