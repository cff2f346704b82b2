import { resolve } from "node:path";
import { DEFAULT_AGENT } from "../../config/config.ts";
import { locateStore } from "../../config/places.ts";
import type { Budget } from "../../core/limits.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { type Projects, serveAcp } from "../../server/acp/index.ts";
import { secretsOf, serverOptionsOf } from "../../server/acp/servers.ts";
import { agentIn, configFor, requireModel } from "../config.ts";
import { EXIT } from "../exit-codes.ts";
import { withRuntime } from "../open.ts";
import { type AgentOptions, type GlobalOptions, identityFrom, invocation, limitsFrom, userName } from "../options.ts";
import { reserveStdout } from "../reserve-stdout.ts";
import { interruptible } from "../signals.ts";
import { existingStore } from "../store.ts";

/** How long writes in flight have to finish, once the editor has gone. */
const GRACE_MS = 3000;

type Options = GlobalOptions & AgentOptions & Budget & { model?: string };

export async function acp(options: Options): Promise<number> {
  const projects = projectsOf(options);
  const output = reserveStdout();
  await interruptible((signal) => serveAcp(projects, { input: process.stdin, output, user: userName(), signal }));
  return EXIT.done;
}

export function projectsOf(options: Options): Projects {
  const { agent: name = DEFAULT_AGENT, principal } = options;
  const runOptions = { ...identityFrom(options), limits: limitsFrom(options) };
  const file = options.config && resolve(options.config);
  return {
    async look(cwd, work) {
      const { store, file: config } = await locateStore({ cwd, file });
      return withRuntime({ store: existingStore(store) }, ({ internals }) =>
        work(internals.host.store, { cwd, config, agent: name, principal }),
      );
    },

    async open(cwd, servers, source) {
      const config = await configFor({
        config: file,
        cwd,
        agent: name,
        model: options.model ?? source?.model,
        builtins: source ? source.builtins : options.builtins,
        // A run keeps its mode, which a flag may only tighten.
        mode: source?.mode === "read-only" ? source.mode : (options.mode ?? source?.mode),
        editorServers: serverOptionsOf(servers),
      });
      const agent = agentIn(config, options);
      if (agent.handOver === undefined) await requireModel(agent, config);

      const { runtimeOptions, workspace, builtins, warnings } = config;
      const opened = Promise.withResolvers<Runtime>();
      const closing = Promise.withResolvers<void>();
      const secrets = [...runtimeOptions.secrets, ...secretsOf(servers)];
      const closed = withRuntime({ ...runtimeOptions, secrets }, async (runtime) => {
        opened.resolve(runtime);
        await closing.promise;
        void runtime.close({ graceMs: GRACE_MS }).catch(() => {});
      });
      closed.catch(opened.reject);
      const command = invocation({ config: config.file });
      const close = () => (closing.resolve(), closed);
      return { runtime: await opened.promise, agent, workspace, builtins, runOptions, warnings, command, close };
    },
  };
}
