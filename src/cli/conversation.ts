import type { Run } from "../core/journal/view.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { FollowOptions } from "../runtime/trees/trees.ts";
import { EXIT } from "./exit-codes.ts";
import type { Follower } from "./follow.ts";
import { wasInterrupted } from "./signals.ts";
import { commandLine, paragraph } from "./terminal/layout.ts";
import { stderr } from "./terminal/output.ts";
import { askMessage } from "./terminal/prompts.ts";
import { dim } from "./terminal/style.ts";

interface Conversation {
  runtime: Runtime;
  follower: Follower;
  /** Sends the first message. */
  begin: (message: string, follow: FollowOptions) => Promise<Run>;
  /** How to call the command. */
  fairlead: string;
  title: string;
}

/** One run, continued message by message. It ends when the person leaves, or when the run needs more than a message. */
export async function converse({ runtime, follower, begin, fairlead, title }: Conversation): Promise<number> {
  stderr.print([paragraph(`${title}. Ctrl-D or /exit leaves.`, "", dim), ""]);
  const history: string[] = [];
  let run: Run | undefined;
  let exitCode: number = EXIT.done;
  for (;;) {
    const message = await askMessage(history);
    if (message === undefined || ["/exit", "/quit"].includes(message.trim())) break;
    const id = run?.id;
    stderr.print([""]);
    run = await follower.follow((follow) => (id ? runtime.send(id, message, follow) : begin(message, follow)));
    exitCode = follower.report(run);
    if (wasInterrupted() || !takesMessage(run)) return exitCode;
    stderr.print([""]);
  }
  if (run) stderr.print(["To go on:", commandLine(`${fairlead} run --continue ${run.id}`)]);
  return exitCode;
}

function takesMessage({ status, cause }: Run): boolean {
  return status === "done" || status === "failed" || ["corrections", "repeats", "output"].includes(cause ?? "");
}
