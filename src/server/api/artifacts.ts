import { basename } from "node:path";
import { Readable } from "node:stream";
import { checkFilesAreHere } from "../../runtime/cluster/home.ts";
import { openArtifact } from "../../tools/workspace/open-artifact.ts";
import { Refusal } from "../refusal.ts";
import { ANY_ROLE, missing } from "./access.ts";
import * as replies from "./replies/index.ts";
import { PRIVATE_HEADERS, type Routes } from "./route.ts";
import type { Service } from "./service.ts";

export function addArtifacts(routes: Routes, service: Service): void {
  routes.add(
    {
      id: "listArtifacts",
      method: "get",
      path: "/v1/runs/{run}/artifacts",
      summary: "List the files that a run made",
      roles: ANY_ROLE,
      reply: replies.listOf(replies.artifact),
    },
    async ({ identity, params }) => ({ items: (await service.find(identity, "run", params.run)).artifacts ?? [] }),
  );

  routes.add(
    {
      id: "getArtifact",
      method: "get",
      path: "/v1/runs/{run}/artifacts/{path}",
      summary: "Download one of those files, as it is now",
      roles: ANY_ROLE,
      reply: "application/octet-stream",
    },
    async ({ identity, params: { run: runId, path }, request }) => {
      const run = await service.find(identity, "run", runId);
      if (!run.artifacts?.some((each) => each.path === path)) throw missing("artifact");
      const events = await service.runtime.audit.events(run.id);
      await checkFilesAreHere(service.runtime.internals.host, events);
      const opened = await openArtifact(events, path);
      if (!opened) throw new Refusal("not_found", "The artifact is no longer a plain file in the run's workspace.");
      const { file, bytes } = opened;
      const headers = {
        ...PRIVATE_HEADERS,
        "content-type": "application/octet-stream",
        "content-length": String(bytes),
        "content-disposition": `attachment; filename*=UTF-8''${encodeName(basename(path))}`,
        "content-security-policy": "sandbox",
      };
      if (bytes > 0 && request.method !== "HEAD")
        return new Response(Readable.toWeb(file.createReadStream({ end: bytes - 1 })), { headers });
      await file.close();
      return new Response(null, { headers });
    },
  );
}

function encodeName(name: string): string {
  return encodeURIComponent(name).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
}
