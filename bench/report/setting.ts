import { availableParallelism, cpus, loadavg } from "node:os";
import type { Contender } from "../harness/contenders.ts";
import { BENCH } from "../harness/folders.ts";
import { installedIn } from "../harness/npm.ts";

/** What the figures were measured on, and with which versions of the peers. */
export function describeSetting(contenders: Contender[]): string {
  const installed = installedIn(BENCH);
  const peers = new Set(contenders.flatMap(({ peer }) => peer ?? []));
  const versions = [...peers].map((peer) => `\`${peer}\` ${installed.get(`node_modules/${peer}`)?.version}`);
  const facts = [
    `Node ${process.versions.node} on ${process.platform}`,
    `${availableParallelism()} cores (${cpus()[0]?.model.trim()})`,
    `load ${loadavg()[0]?.toFixed(1)} at the start`,
  ];
  return `${facts.join(", ")}. Peers: ${versions.join(", ") || "none"}.`;
}
