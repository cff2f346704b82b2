import type { ContractCase } from "./case.ts";
import { FILES, TOOLCHAINS } from "./sandbox/files.ts";
import { NETWORK, PROXY } from "./sandbox/network.ts";
import { PROCESSES } from "./sandbox/processes.ts";
import { type CreateSandbox, Scene } from "./sandbox/scene.ts";

/**
 * What the tools need of a sandbox. Inside, it takes only bash and the POSIX utilities.
 * Run the cases one at a time: some of them change this process's environment while they last.
 */
export function sandboxContract(create: CreateSandbox): ContractCase[] {
  const { confines, backend } = create({});
  const requirements = {
    ...PROCESSES,
    ...PROXY,
    ...(confines && { ...FILES, ...NETWORK }),
    // A container has its image's toolchains.
    ...(confines && backend !== "oci" && TOOLCHAINS),
  };
  return Object.entries(requirements).map(([name, check]) => ({
    name,
    async run() {
      const scene = new Scene(create);
      await check(scene).finally(() => scene.close());
    },
  }));
}
