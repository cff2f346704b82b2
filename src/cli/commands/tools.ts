import { plural } from "../../core/text.ts";
import { escapeLine } from "../../display/escape.ts";
import type { ToolInfo } from "../../runtime/agents/tool-info.ts";
import { agentIn, configFor } from "../config.ts";
import { EXIT } from "../exit-codes.ts";
import { withRuntime } from "../open.ts";
import { type AgentOptions, type GlobalOptions, identityFrom } from "../options.ts";
import { previewText } from "../terminal/format.ts";
import { paragraph, table } from "../terminal/layout.ts";
import { withSpinner } from "../terminal/live.ts";
import { type Line, printResult } from "../terminal/output.ts";
import { dim, green, red, yellow } from "../terminal/style.ts";
import { warn } from "../terminal/warn.ts";
import { storeForListing } from "../tool-listing.ts";

const ACTION_STYLES = { allow: green, ask: yellow, deny: red };

export async function tools(options: GlobalOptions & AgentOptions): Promise<number> {
  const viewer = identityFrom(options);
  const config = await configFor(options);
  return withRuntime({ ...config.runtimeOptions, store: storeForListing(config) }, async (runtime) => {
    const listing = await withSpinner("Listing tools", runtime.tools(agentIn(config, options), viewer));
    const warnings = [...config.warnings, ...listing.warnings];
    printResult(options, listing.tools, () => linesOf(listing.tools, warnings.length > 0));
    for (const warning of warnings) warn(warning);
    return EXIT.done;
  });
}

function linesOf(listed: ToolInfo[], hasWarnings: boolean): Line[] {
  if (listed.length === 0 && hasWarnings) return ["No tool is available."];
  if (listed.length === 0) return [paragraph("There are no tools. Add a server under `mcpServers` in the config.")];
  const rows = listed.map(({ name, effect, action, exceptions, exposure, description }) => [
    escapeLine(name) + (exposure === "direct" ? "" : dim(` (${exposure})`)),
    effect,
    ACTION_STYLES[action](action + (exceptions.length > 0 ? "*" : "")),
    previewText(description),
  ]);
  return [
    table(["TOOL", "EFFECT", "POLICY", "DESCRIPTION"], rows, ([name = "", effect, action]) => [
      name,
      `  ${effect} · ${action}`,
    ]),
    "",
    ...[...new Set(listed.flatMap(({ exceptions }) => exceptions))].map((rule) => {
      const names = listed.filter(({ exceptions }) => exceptions.includes(rule)).map(({ name }) => name);
      return paragraph(`${names.join(", ")}: ${rule}`, "* ");
    }),
    dim(plural(listed.length, "tool")),
  ];
}
