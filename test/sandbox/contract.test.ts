import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { createSandbox } from "../../src/sandbox/create.ts";
import type { Backend, SandboxOptions } from "../../src/sandbox/sandbox.ts";
import { sandboxContract } from "../../src/testing/index.ts";
import { isFull } from "../support/mode.ts";
import { hasBubblewrap, isRoot, linuxHas, OrdinaryUser } from "./machine.ts";

const CAN_RUN: [Backend, boolean][] = [
  ["bubblewrap", hasBubblewrap],
  ["host", process.platform === "linux"],
  ["sandbox-runtime", isFull && (process.platform === "darwin" || (hasBubblewrap && linuxHas({ rg: "ripgrep" })))],
];

describe.for(CAN_RUN)("%s", ([backend, canRun]) => {
  const cases = sandboxContract((options) => createSandbox({ backend, ...options }));
  test.runIf(canRun).for(cases)("$name", async (each) => {
    await expect(each.run()).resolves.toBeUndefined();
  });
});

describe.runIf(isFull && hasBubblewrap)("as an ordinary user", { timeout: 600_000 }, () => {
  const program = fileURLToPath(new URL("run-contract.ts", import.meta.url));
  const contract = (user: OrdinaryUser, options: SandboxOptions) =>
    user.run(process.execPath, program, JSON.stringify(options));
  const PASSED = { failed: false, output: expect.stringContaining("ok has no way out but the proxy") };

  test.runIf(isRoot).for(["bubblewrap", "sandbox-runtime"] as const)("%s", async (backend) => {
    const user = new OrdinaryUser();
    onTestFinished(() => user.remove());
    expect(await contract(user, { backend })).toEqual(PASSED);
  });

  test("rootless podman", async ({ skip }) => {
    skip(!linuxHas({ podman: "podman", runc: "runc", newuidmap: "uidmap", busybox: "busybox-static" }));
    const user = new OrdinaryUser();
    onTestFinished(() => user.remove());
    skip(!user.canRunContainers, "Set FAIRLEAD_TEST_USER to a user with a range in /etc/subuid.");
    onTestFinished(() => user.removeImages());
    await user.importImage("localhost/contract");
    expect(
      await contract(user, { backend: "oci", engine: "podman", runtime: "runc", image: "localhost/contract" }),
    ).toEqual(PASSED);
  });
});
