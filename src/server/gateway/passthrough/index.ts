import type { Server } from "@modelcontextprotocol/server";
import type { Session } from "../session.ts";
import { complete } from "./completions.ts";
import { listPrompts, listResources, listTemplates } from "./listings.ts";
import { getPrompt } from "./prompts.ts";
import { readResource } from "./resources.ts";

export { callerOf, relayAsking } from "./asking.ts";
export { nativeResult } from "./content.ts";
export { answerQuestions, questionsOf } from "./questions.ts";
export { isPassedThrough } from "./upstreams.ts";

/** Serves the upstream servers' resources, prompts and completions. Each request to one of them is a relayed call. */
export function servePassthrough(server: Server, session: Session): void {
  server.setRequestHandler("resources/list", ({ params }, context) =>
    listResources({ server, session, context }, params?.cursor),
  );
  server.setRequestHandler("resources/templates/list", ({ params }, context) =>
    listTemplates({ server, session, context }, params?.cursor),
  );
  server.setRequestHandler("resources/read", ({ params }, context) =>
    readResource({ server, session, context }, params.uri),
  );
  server.setRequestHandler("prompts/list", ({ params }, context) =>
    listPrompts({ server, session, context }, params?.cursor),
  );
  server.setRequestHandler("prompts/get", ({ params }, context) => getPrompt({ server, session, context }, params));
  server.setRequestHandler("completion/complete", ({ params }, context) =>
    complete({ server, session, context }, params),
  );
}
