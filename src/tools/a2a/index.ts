import type { Tool } from "../../core/tool.ts";
import { ServerUnavailable, type Toolset } from "../../core/toolset.ts";
import { Loaded } from "../loaded.ts";
import { unavailable } from "./failures.ts";
import { checkRemoteOptions, type RemoteAgentOptions, secretsIn, withDefaults } from "./options.ts";

export type { RemoteAgentAuth, RemoteAgentOptions } from "./options.ts";
export type { RemoteFile, RemoteResult } from "./result.ts";

/**
 * An A2A agent as one tool, called `name`. Its card is read when the toolset is first listed, and again if it is listed
 * after `close`. Throws at once if the options are malformed.
 */
export function remoteAgent(name: string, options: RemoteAgentOptions): Required<Toolset<Tool>> {
  checkRemoteOptions(name, options);
  const settings = withDefaults(options);
  const tools = new Loaded(async () => {
    try {
      return { [name]: await (await import("./tool.ts")).loadTool(name, settings) };
    } catch (error) {
      throw new ServerUnavailable(name, unavailable(name, error), { cause: error });
    }
  });

  return {
    secrets: secretsIn(settings),
    list: (listing) => tools.get(listing),
    close: async () => tools.forget(),
  };
}
