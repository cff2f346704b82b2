// npm run test:model [-- VITEST ARGUMENTS]. Runs test/real/local.test.ts on a small model under llama.cpp's server.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { basename, join } from "node:path";
import { messageOf } from "../src/core/errors.ts";
import { findProgram } from "./real-model/programs.ts";
import { startServer } from "./real-model/server.ts";
import { findWeights } from "./real-model/weights.ts";

const root = join(import.meta.dirname, "..");

// Exiting, unlike dying of a signal, runs the handlers that stop the server and remove a partial download.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const)
  process.on(signal, () => process.exit(128 + constants.signals[signal]));

try {
  const program = findProgram("llama-server");
  const weights = await findWeights();
  const server = await startServer(program, weights);
  console.log(`${basename(weights.file)} on llama.cpp ${server.version}, which logs to ${server.log}`);
  const args = [join(root, "node_modules/vitest/vitest.mjs"), "run", "--mode", "model", ...process.argv.slice(2)];
  const env = { ...process.env, FAIRLEAD_TEST_SERVER: server.url };
  const vitest = spawn(process.execPath, args, { cwd: root, env, stdio: "inherit" });
  process.once("exit", () => vitest.kill());
  const [code] = await once(vitest, "exit").finally(server.stop);
  process.exitCode = code ?? 1;
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
