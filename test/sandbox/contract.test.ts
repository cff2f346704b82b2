import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { createSandbox } from "../../src/sandbox/create.ts";
import type { Backend, SandboxOptions } from "../../src/sandbox/sandbox.ts";
import { sandboxContract } from "../../src/testing/index.ts";
import { hasBubblewrap, isFull, isRoot, linuxHas, OrdinaryUser } from "./machine.ts";

const CAN_RUN: [Backend, boolean][] = [
  ["bubblewrap", hasBubblewrap],
  ["host", process.platform === "linux"],
  ["sandbox-runtime", isFull && (process.platform === "darwin" || (hasBubblewrap && linuxHas({ rg: "ripgrep" })))],
];

for (const [backend, canRun] of CAN_RUN) {
  describe.runIf(canRun)(backend, () => {
    for (const each of sandboxContract((options) => createSandbox({ backend, ...options }))) {
      test(each.name, () => each.run());
    }
  });
}

describe.runIf(isFull && hasBubblewrap)("as an ordinary user", { timeout: 600_000 }, () => {
  async function expectContract(user: OrdinaryUser, options: SandboxOptions): Promise<void> {
    const program = fileURLToPath(new URL("run-contract.ts", import.meta.url));
    const { failed, output } = await user.run(process.execPath, program, JSON.stringify(options));
    expect(failed, output).toBe(false);
    expect(output).toContain("ok has no way out but the proxy");
  }

  test.runIf(isRoot).for(["bubblewrap", "sandbox-runtime"] as const)("%s", async (backend) => {
    const user = new OrdinaryUser();
    onTestFinished(() => user.remove());
    await expectContract(user, { backend });
  });

  test("rootless podman", async ({ skip }) => {
    skip(!linuxHas({ podman: "podman", runc: "runc", newuidmap: "uidmap", busybox: "busybox-static" }));
    const user = new OrdinaryUser();
    onTestFinished(() => user.remove());
    skip(!user.canRunContainers, "Set FAIRLEAD_TEST_USER to a user with a range in /etc/subuid.");
    onTestFinished(() => user.removeImages());
    await user.importImage("localhost/contract");
    await expectContract(user, { backend: "oci", engine: "podman", runtime: "runc", image: "localhost/contract" });
  });
});
