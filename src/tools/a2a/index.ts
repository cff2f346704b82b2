import type { Tool } from "../../core/tool.ts";
import { ServerUnavailable, type Toolset } from "../../core/toolset.ts";
import { unavailable } from "./failures.ts";
import { checkRemoteOptions, type RemoteAgentOptions, secretsIn, withDefaults } from "./options.ts";

export type { RemoteAgentAuth, RemoteAgentOptions } from "./options.ts";
export type { RemoteFile, RemoteResult } from "./result.ts";

/** A toolset is listed before every step and call, and a card that cannot be fetched must not delay each of them. */
const RELOAD_AFTER_MS = 30_000;

/**
 * An A2A agent as one tool, called `name`. Its card is read when the toolset is first listed, and again if it is listed
 * after `close`. Throws at once if the options are malformed.
 */
export function remoteAgent(name: string, options: RemoteAgentOptions): Required<Toolset<Tool>> {
  checkRemoteOptions(name, options);
  const settings = withDefaults(options);
  let tools: Promise<Record<string, Tool>> | undefined;
  let reloadAt = Infinity;

  async function load(): Promise<Record<string, Tool>> {
    reloadAt = Infinity;
    try {
      return { [name]: await (await import("./tool.ts")).loadTool(name, settings) };
    } catch (error) {
      reloadAt = Date.now() + RELOAD_AFTER_MS;
      throw new ServerUnavailable(name, unavailable(name, error), { cause: error });
    }
  }

  return {
    secrets: secretsIn(settings),
    list({ isProbe }) {
      if (!tools || Date.now() >= reloadAt || (isProbe && reloadAt < Infinity)) tools = load();
      return tools;
    },
    close: async () => void (tools = undefined),
  };
}
