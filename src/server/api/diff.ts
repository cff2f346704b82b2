import { FairleadError, messageOf } from "../../core/errors.ts";
import type { JournalEvent } from "../../core/journal/events.ts";
import { checkFilesAreHere } from "../../runtime/cluster/home.ts";
import { workspaceOptions } from "../../tools/builtins/assemble.ts";
import { runDiff } from "../../tools/workspace/run-diff.ts";
import { Refusal } from "../refusal.ts";
import { ANY_ROLE } from "./access.ts";
import * as replies from "./replies/index.ts";
import type { Routes } from "./route.ts";
import type { Service } from "./service.ts";
import type { WorkspaceDiff } from "./types.ts";

const MAX_PATCH_BYTES = 1_000_000;

export function addDiff(routes: Routes, service: Service): void {
  const { runtime, builtins } = service;

  async function locate(events: readonly JournalEvent[]) {
    await checkFilesAreHere(runtime.internals.host, events);
    if (builtins) return workspaceOptions(builtins, runtime.internals.host.store.path);
    const fix = "Give createServer() the `builtins` that builtinTools() was given.";
    throw new Refusal("conflict", `This server does not know where the run's checkpoints are. ${fix}`);
  }

  routes.add(
    {
      id: "getDiff",
      method: "get",
      path: "/v1/runs/{run}/diff",
      summary: "See what a run changed in its workspace, and what its checks found",
      roles: ANY_ROLE,
      reply: replies.workspaceDiff,
    },
    async ({ identity, params }) => {
      const run = await service.find(identity, "run", params.run);
      const events = await runtime.audit.events(run.id);
      const diff = await runDiff(events, () => locate(events)).catch((error: unknown) => {
        if (error instanceof Refusal || error instanceof FairleadError) throw error;
        const message = `The run's checkpoints cannot be read. They may have been removed, or be in another project's state folder. ${messageOf(error)}`;
        throw new Refusal("conflict", service.showText(identity, message));
      });
      return { ...diff, ...cut(diff.patch) };
    },
  );
}

function cut(patch: string): Pick<WorkspaceDiff, "patch" | "isCut"> {
  if (Buffer.byteLength(patch) <= MAX_PATCH_BYTES) return { patch, isCut: false };
  const bytes = Buffer.from(patch.slice(0, MAX_PATCH_BYTES));
  return { patch: bytes.toString("utf8", 0, bytes.lastIndexOf("\n", MAX_PATCH_BYTES - 1) + 1), isCut: true };
}
