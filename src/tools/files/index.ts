import type { CallContext, ToolContext } from "../../core/tool-context.ts";
import { type Tool, tool } from "../../core/tool.ts";
import type { Boundary } from "../../sandbox/boundary.ts";
import type { Workspace } from "../workspace/types.ts";
import type { Change, FileCheck } from "./change.ts";
import { explainFileError, locate } from "./locate.ts";
import { DELETE, EDIT, GLOB, GREP, type InputOf, LIST, MOVE, READ, WRITE } from "./schemas.ts";
import type { View } from "./walk.ts";

export interface FileToolsOptions {
  workspace: Workspace;
  check?: FileCheck;
}

/** Long enough for a first checkpoint of a large workspace, and for a configured check. */
const CHANGE_TIMEOUT_MS = 300_000;

/** Tools that read and change the files of a workspace, and reach nothing outside it. */
export function fileTools({ workspace, check }: FileToolsOptions): Record<string, Tool> {
  function reading<Input>(work: (view: View, input: Input) => Promise<unknown>) {
    const execute = async (input: Input, context: ToolContext) => {
      await workspace.prepare(context);
      const boundary = await workspace.boundary(context);
      return work({ workspace, boundary, signal: context.signal }, input).catch(explainFileError);
    };
    return { effect: "read", execute } as const;
  }

  /** The question, the preview and the change itself all come from one plan, made afresh for each. */
  function changing<Input>(plan: (boundary: Boundary, input: Input) => Promise<Change>) {
    // A call that cannot be planned asks nothing: it fails when it runs, and says why.
    const foresee = async (input: Input, context: CallContext) => {
      const boundary = await workspace.boundary(context).catch(() => {});
      return { boundary, change: boundary && (await plan(boundary, input).catch(() => {})) };
    };
    return {
      effect: "local",
      timeoutMs: CHANGE_TIMEOUT_MS,
      ...workspace.undoing,
      async needsApproval(input: Input, context: CallContext) {
        const { boundary, change } = await foresee(input, context);
        const { lossOf } = await import("./change.ts");
        return (boundary && change && (await lossOf(workspace, boundary, change))) ?? false;
      },
      preview: async (input: Input, context: CallContext) => (await foresee(input, context)).change?.preview(),
      async execute(input: Input, context: ToolContext) {
        const { carryOut } = await import("./change.ts");
        return carryOut(workspace, context, (boundary) => plan(boundary, input), check).catch(explainFileError);
      },
    } as const;
  }

  const [search, write, move] = [() => import("./search.ts"), () => import("./write.ts"), () => import("./move.ts")];
  return {
    read_file: tool({
      ...READ,
      shape: "read-file",
      ...reading<InputOf<typeof READ>>(async (view, input) => {
        const place = await locate(view.boundary, input.path, "read");
        if (place.stats?.isDirectory()) return (await search()).listFolder(view, input);
        return (await import("./read.ts")).readPage(place, input, view.signal);
      }),
    }),
    write_file: tool({
      ...WRITE,
      shape: "write-file",
      ...changing<InputOf<typeof WRITE>>(async (boundary, input) => (await write()).planWrite(boundary, input)),
    }),
    edit_file: tool({
      ...EDIT,
      shape: "edit-file",
      ...changing<InputOf<typeof EDIT>>(async (boundary, input) => (await write()).planEdit(boundary, input)),
    }),
    move_file: tool({
      ...MOVE,
      ...changing<InputOf<typeof MOVE>>(async (boundary, input) => (await move()).planMove(boundary, input)),
    }),
    delete_file: tool({
      ...DELETE,
      ...changing<InputOf<typeof DELETE>>(async (boundary, input) => (await move()).planDelete(boundary, input)),
    }),
    list_files: tool({
      ...LIST,
      ...reading<InputOf<typeof LIST>>(async (view, input) => (await search()).listFolder(view, input)),
    }),
    glob: tool({
      ...GLOB,
      ...reading<InputOf<typeof GLOB>>(async (view, input) => (await search()).glob(view, input)),
    }),
    grep: tool({
      ...GREP,
      ...reading<InputOf<typeof GREP>>(async (view, input) => (await search()).grep(view, input)),
    }),
  };
}
