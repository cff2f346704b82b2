export interface Contender {
  name: string;
  /** Its module, relative to bench/. */
  driver: string;
  variant?: string;
  /** Whether, as set up here, it claims to carry on a run whose process died. */
  durable?: true;
  /** The package whose version is reported. Only peers have one. */
  peer?: string;
  /** The module that its agent comes from, whose import is timed. */
  entry?: string;
  /** Left out unless `--peers` names it. */
  optional?: true;
}

const from = (peer: string) => ({ peer, entry: peer });
const langgraph = { driver: "drivers/langgraph.ts", peer: "@langchain/langgraph", entry: "langchain" };
const mastra = { driver: "drivers/mastra.ts", peer: "@mastra/core", entry: "@mastra/core/agent" };

export const CONTENDERS: Contender[] = [
  { name: "floor", driver: "drivers/floor.ts" },
  { name: "fairlead", driver: "drivers/fairlead.ts", entry: "fairlead", durable: true },
  { name: "ai", driver: "drivers/ai.ts", ...from("ai") },
  { name: "openai-agents", driver: "drivers/openai-agents.ts", ...from("@openai/agents") },
  { name: "pi", driver: "drivers/pi.ts", ...from("@earendil-works/pi-agent-core") },
  { name: "pi-durable", driver: "pi-durable/driver.ts", ...from("@earendil-works/pi-durable"), durable: true },
  { name: "langgraph", ...langgraph, optional: true },
  { name: "langgraph-sqlite", ...langgraph, variant: "sqlite", durable: true },
  { name: "langgraph-delta", ...langgraph, variant: "delta", durable: true, optional: true },
  { name: "mastra", ...mastra, optional: true },
  { name: "mastra-libsql", ...mastra, variant: "libsql", durable: true },
];
