export interface Contender {
  name: string;
  /** Its module, relative to bench/. */
  driver: string;
  variant?: string;
  /** Whether, as set up here, it claims to carry on a run whose process died. */
  durable?: true;
  /** The package whose version is reported. Only peers have one. */
  peer?: string;
  /** Left out unless `--peers` names it. */
  optional?: true;
}

const langgraph = { driver: "drivers/langgraph.ts", peer: "@langchain/langgraph" };
const mastra = { driver: "drivers/mastra.ts", peer: "@mastra/core" };

export const CONTENDERS: Contender[] = [
  { name: "floor", driver: "drivers/floor.ts" },
  { name: "fairlead", driver: "drivers/fairlead.ts", durable: true },
  { name: "ai", driver: "drivers/ai.ts", peer: "ai" },
  { name: "openai-agents", driver: "drivers/openai-agents.ts", peer: "@openai/agents" },
  { name: "pi", driver: "drivers/pi.ts", peer: "@earendil-works/pi-agent-core" },
  { name: "pi-durable", driver: "pi-durable/driver.ts", peer: "@earendil-works/pi-durable", durable: true },
  { name: "langgraph", ...langgraph, optional: true },
  { name: "langgraph-sqlite", ...langgraph, variant: "sqlite", durable: true },
  { name: "langgraph-delta", ...langgraph, variant: "delta", durable: true, optional: true },
  { name: "mastra", ...mastra },
  { name: "mastra-libsql", ...mastra, variant: "libsql", durable: true },
];
