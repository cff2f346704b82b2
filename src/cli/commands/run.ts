import { DEFAULT_AGENT } from "../../config/config.ts";
import { FairleadError } from "../../core/errors.ts";
import type { Run } from "../../core/journal/view.ts";
import type { Budget } from "../../core/limits.ts";
import { isPinned } from "../../runtime/cluster/placement.ts";
import type { FollowOptions } from "../../runtime/trees/trees.ts";
import { agentIn, configFor, requireModel } from "../config.ts";
import { Follower } from "../follow.ts";
import { withRuntime } from "../open.ts";
import { type AgentOptions, type GlobalOptions, identityFrom, invocation, limitsFrom } from "../options.ts";
import { composePrompt, type Prompt } from "../prompt-input.ts";
import { withRunOf } from "../reopen.ts";
import { canPrompt } from "../terminal/output.ts";
import { warn } from "../terminal/warn.ts";

interface Options extends GlobalOptions, AgentOptions, Budget {
  model?: string;
  file?: string[];
  continue?: boolean;
  worktree?: boolean;
}

export async function run(options: Options, words: string[]): Promise<number> {
  if (options.continue) return continueRun(options, words);
  const identity = identityFrom(options);
  const config = await configFor({ ...options, agent: options.agent ?? DEFAULT_AGENT });
  const agent = agentIn(config, options);
  const model = isPinned(agent, config.runtimeOptions.store) ? agent.name : await requireModel(agent, config);
  const prompt = await promptFrom(options, words);
  for (const warning of config.warnings) warn(warning);

  return withRuntime(config.runtimeOptions, async (runtime) => {
    const follower = new Follower(runtime, options);
    const begin = (message: string, follow: FollowOptions): Promise<Run> =>
      runtime.run(agent, message, {
        ...follow,
        ...identity,
        attachments: prompt?.attachments,
        limits: limitsFrom(options),
      });
    if (prompt !== undefined) return follower.finish((follow) => begin(prompt.text, follow));
    const { converse } = await import("../conversation.ts");
    return converse({ runtime, follower, begin, fairlead: invocation(options), title: `Talking to ${model}` });
  });
}

async function continueRun(options: Options, words: string[]): Promise<number> {
  const fixed = (["agent", "context", "principal", "builtins", "worktree", "mode"] as const).find(
    (key) => options[key] !== undefined,
  );
  if (fixed) throw new FairleadError("usage", `A run keeps its ${fixed}, so --${fixed} cannot go with --continue.`);
  const [first = ""] = words;
  const namesRun = /^(last|run_\S*)$/.test(first);

  return withRunOf(
    options,
    { kind: "run", id: namesRun ? first : "last" },
    async ({ runtime, follower, id: runId }) => {
      const prompt = await promptFrom(options, words.slice(namesRun ? 1 : 0));
      const begin = (message: string, follow: FollowOptions) =>
        runtime.send(runId, message, { ...follow, attachments: prompt?.attachments, limits: limitsFrom(options) });
      if (prompt !== undefined) return follower.finish((follow) => begin(prompt.text, follow));
      const { converse } = await import("../conversation.ts");
      return converse({ runtime, follower, begin, fairlead: invocation(options), title: `Continuing ${runId}` });
    },
  );
}

/** `undefined` stands for a conversation. */
async function promptFrom(options: Options, words: string[]): Promise<Prompt | undefined> {
  const prompt = await composePrompt(words.join(" "), options.file ?? []);
  if (prompt.text !== "") return prompt;
  if (words.length === 0 && canPrompt(options)) return undefined;
  throw new FairleadError(
    "usage",
    'There is no prompt. Give one, as in: fairlead run "List the files", or pipe it in.',
  );
}
