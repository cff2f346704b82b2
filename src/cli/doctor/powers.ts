import type { Agent } from "../../runtime/agents/agent.ts";
import type { ToolInfo } from "../../runtime/agents/tool-info.ts";
import { paragraph } from "../terminal/layout.ts";
import type { Line } from "../terminal/output.ts";
import { dim } from "../terminal/style.ts";

const HEADINGS = {
  reads: "reads unasked",
  changes: "changes the workspace unasked",
  writes: "writes unasked",
  composes: "calls other tools through",
  asks: "asks first",
  denied: "may not use",
  private: "gets private data from",
  untrusted: "gets untrusted text from",
  outward: "sends outward with",
};
const LABELS = new Set(["private", "untrusted", "outward"]);
const MAX_NAMED = 8;

/** What an agent may do, as lists of its tools. */
export type Powers = { agent: string; mode?: string } & Record<keyof typeof HEADINGS | "depends", string[]>;

export function powersOf({ name, policy }: Agent, tools: readonly ToolInfo[]): Powers {
  const named = (test: (tool: ToolInfo) => boolean) => tools.filter(test).map((tool) => tool.name);
  const unasked = (effect: ToolInfo["effect"]) => named((tool) => tool.action === "allow" && tool.effect === effect);
  const isUsable = ({ action, exceptions }: ToolInfo) => action !== "deny" || exceptions.length > 0;
  return {
    agent: name,
    mode: policy?.mode,
    reads: unasked("read"),
    changes: unasked("local"),
    writes: unasked("write"),
    composes: unasked("none"),
    asks: named(({ action }) => action === "ask"),
    denied: named(({ action }) => action === "deny"),
    depends: named(({ exceptions }) => exceptions.length > 0),
    private: named((tool) => tool.private && isUsable(tool)),
    untrusted: named((tool) => tool.untrusted && isUsable(tool)),
    outward: named((tool) => tool.outward && isUsable(tool)),
  };
}

export function powerLines({ agent, mode, depends, ...powers }: Powers): Line[] {
  const headings = new Map(Object.entries(HEADINGS));
  const lines = Object.entries(powers)
    .filter(([, tools]) => tools.length > 0)
    .map(([key, tools]) => {
      const more = tools.length > MAX_NAMED ? ` and ${tools.length - MAX_NAMED} more` : "";
      const marked = tools.map((tool) => (!LABELS.has(key) && depends.includes(tool) ? `${tool}*` : tool));
      return paragraph(`${headings.get(key)}: ${marked.slice(0, MAX_NAMED).join(", ")}${more}`, "  ");
    });
  return [
    paragraph(`The agent ${agent}${mode ? ` (${mode})` : ""}:`),
    ...(lines.length > 0 ? lines : ["  has no tools"]),
    depends.length > 0 && paragraph("Some calls are decided otherwise. `fairlead tools` says which.", "  * ", dim),
  ];
}
