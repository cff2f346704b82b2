import type { Config } from "../../config/config.ts";
import { FairleadError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { suggest } from "../../core/text.ts";
import { workspaceOf } from "../../server/gateway/session.ts";
import { serveGatewayOnStdio } from "../../server/gateway/stdio.ts";
import { configFor } from "../config.ts";
import { EXIT } from "../exit-codes.ts";
import { withRuntime } from "../open.ts";
import { type GlobalOptions, invocation } from "../options.ts";
import { reserveStdout } from "../reserve-stdout.ts";
import { interruptible } from "../signals.ts";
import { warn } from "../terminal/warn.ts";

/** How long writes in flight have to finish, once the client has gone. */
const GRACE_MS = 3000;

export async function gateway(options: GlobalOptions & { server?: string; principal: string }): Promise<number> {
  const { server, principal: id } = options;
  if (id.trim() === "") throw new FairleadError("usage", "--principal needs an id, such as dana.");
  const output = reserveStdout();
  const config = await configFor(options);
  if (server !== undefined) checkServer(config, server);
  for (const warning of config.warnings) warn(warning);
  const log: Log = (_level, message, { error } = {}) => warn(error ? `${message}: ${error}` : message);

  await interruptible((signal) =>
    withRuntime(config.runtimeOptions, async (runtime) => {
      // A worktree is a run's, so each call would lose the edits of the last.
      const workspace = config.builtins?.worktree ? workspaceOf({ id }) : undefined;
      const client = { input: process.stdin, output, principal: { id }, server, workspace };
      // The host started us, so the person's terminal may be in any folder.
      const command = invocation({ ...options, config: config.file });
      await serveGatewayOnStdio(runtime, config.gateway, { ...client, log, command, signal });
      await runtime.close({ graceMs: GRACE_MS });
    }),
  );
  return EXIT.done;
}

function checkServer({ servers, apis }: Config, name: string): void {
  const found = Object.hasOwn(servers, name) ? servers[name] : undefined;
  if (found?.status === "enabled" || Object.hasOwn(apis, name)) return;
  if (found) throw new FairleadError("usage", `The MCP server \`${name}\` cannot be served. ${found.reason}`);
  const names = Object.keys({ ...servers, ...apis });
  throw new FairleadError("usage", `The config has no MCP server named \`${name}\`.${suggest(name, names)}`);
}
