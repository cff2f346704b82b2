// A program. The library holds one policy for each process, so every sandbox gets a process of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeSync } from "node:fs";
import { constants } from "node:os";
import { SandboxManager, type SandboxRuntimeConfig } from "@anthropic-ai/sandbox-runtime";
import { messageOf } from "../../core/errors.ts";

export interface Plan {
  config: SandboxRuntimeConfig;
  command: string;
}

try {
  const { config, command }: Plan = JSON.parse(readFileSync("plan.json", "utf8"));
  await SandboxManager.initialize(config);
  const child = spawn("/bin/sh", ["-c", await SandboxManager.wrapWithSandbox(command)], { stdio: "inherit" });
  await once(child, "exit");
  process.exit(child.signalCode ? 128 + constants.signals[child.signalCode] : child.exitCode);
} catch (error) {
  writeSync(2, messageOf(error));
  process.exit(1);
}
