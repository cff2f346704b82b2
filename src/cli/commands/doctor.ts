import type { Config } from "../../config/config.ts";
import { messageOf } from "../../core/errors.ts";
import { Secrets } from "../../core/secrets.ts";
import { plural } from "../../core/text.ts";
import { providerSecrets } from "../../models/providers.ts";
import { isPostgresUrl, withoutLogins } from "../../stores/postgres/address.ts";
import { configFor } from "../config.ts";
import type { Check } from "../doctor/check.ts";
import { checkCluster } from "../doctor/cluster.ts";
import { checkModel } from "../doctor/model.ts";
import { type Place, placesIn } from "../doctor/places.ts";
import { powerLines, type Powers } from "../doctor/powers.ts";
import { checkRemoteAgent } from "../doctor/remote-agents.ts";
import { checkSandbox, checkScreens, checkWorkspace } from "../doctor/sandbox.ts";
import { checkServer } from "../doctor/server.ts";
import { checkStore } from "../doctor/store.ts";
import { checkPrivate, checkTools } from "../doctor/tools.ts";
import { EXIT } from "../exit-codes.ts";
import type { GlobalOptions } from "../options.ts";
import { shortPath } from "../terminal/format.ts";
import { paragraph } from "../terminal/layout.ts";
import { withSpinner } from "../terminal/live.ts";
import { type Line, printResult } from "../terminal/output.ts";
import { dim, MARKS } from "../terminal/style.ts";

interface Findings {
  checks: Check[];
  places: Place[];
  agents: Powers[];
}

export async function doctor(options: GlobalOptions & { model?: string }): Promise<number> {
  const checks: Check[] = [{ name: "node", status: "ok", message: process.versions.node }];
  const config = await configFor(options).catch((error: unknown) => {
    const remedy = "Mend it, and run `fairlead doctor` again for the other checks.";
    checks.push({ name: "config", status: "failed", message: withoutLogins(messageOf(error)), remedy });
    return undefined;
  });
  const found = config && (await withSpinner("Checking", checkAll(config)));
  const { places = [], agents = [] } = found ?? {};
  checks.push(...(found?.checks ?? []));

  const failed = checks.filter(({ status }) => status === "failed").length;
  printResult(options, { ok: failed === 0, checks, places, agents }, () => [
    ...checks.flatMap(linesOf),
    ...(places.length > 0 ? ["", "Where data can go:"] : []),
    ...places.map(({ kind, name, note }) => paragraph(`${kind} ${name}: ${note}`, "  ")),
    ...agents.flatMap((powers) => ["", ...powerLines(powers)]),
    "",
    failed === 0 ? "Ready to run." : `${plural(failed, "problem")} to mend.`,
  ]);
  if (!config) return EXIT.usage;
  return failed === 0 ? EXIT.done : EXIT.failed;
}

function linesOf({ name, status, message, remedy }: Check): Line[] {
  return [paragraph(`${name}: ${message}`, `${MARKS[status]} `), remedy !== undefined && paragraph(remedy, "  ", dim)];
}

async function checkAll(config: Config): Promise<Findings> {
  const { file, warnings, agents, servers, runtimeOptions } = config;
  const thinkers = agents.filter(({ model, handOver }) => model !== undefined || handOver === undefined);
  const models = [...Map.groupBy([...thinkers, ...config.children], ({ model }) => model)];
  // The top-level agent needs no model where the others have their own.
  const needed = models.length > 1 ? models.filter(([model]) => model !== undefined) : models;
  const found = await Promise.all([
    isPostgresUrl(runtimeOptions.store) ? checkCluster(config) : checkStore(runtimeOptions.store),
    Promise.resolve(checkWorkspace(config)),
    checkSandbox(config),
    checkScreens(config),
    ...needed.map(([model, users]) => checkModel(model, users, config)),
    ...Object.entries(servers).map(([name, server]) => checkServer(name, server, runtimeOptions.store)),
    ...Object.entries(config.remoteAgents).map(([name, options]) => checkRemoteAgent(name, options)),
  ]);
  const checks: Check[] = [
    file === undefined
      ? { name: "config", status: "warning", message: "there is none here", remedy: "`fairlead init` writes one." }
      : { name: "config", status: "ok", message: shortPath(file) },
    ...warnings.map((message): Check => ({ name: "config", status: "warning", message })),
    ...found.flat(),
  ];
  const [tools, places] = await Promise.all([checkTools(config, checks), placesIn(config)]);
  checks.push(...tools.checks, checkPrivate(config, tools.agents));
  const secrets = new Secrets();
  secrets.add([...runtimeOptions.secrets, ...providerSecrets(runtimeOptions.providers, runtimeOptions.env)]);
  return {
    checks: checks.map((check) => ({ ...check, message: secrets.redact(check.message) })),
    places: places.map(({ kind, name, note }) => ({ kind, name: secrets.redact(name), note: secrets.redact(note) })),
    agents: tools.agents,
  };
}
