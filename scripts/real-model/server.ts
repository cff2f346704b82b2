import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { cacheFolder } from "./cache.ts";
import type { Weights } from "./weights.ts";

export interface Server {
  url: string;
  version: string;
  log: string;
  stop: () => Promise<void>;
}

/** Small, so that a test can overflow it cheaply. */
const CONTEXT_TOKENS = 1024;
const START_TIMEOUT_MS = 180_000;

/** Starts llama.cpp's server on loopback, and resolves once it has loaded the model. */
export async function startServer(program: string, { file, template }: Weights): Promise<Server> {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const log = join(cacheFolder, "llama-server.log");
  mkdirSync(cacheFolder, { recursive: true });
  const output = openSync(log, "w");
  const child = spawn(
    program,
    [
      ["--model", file, "--jinja", ...(template ? ["--chat-template-file", template] : [])],
      ["--host", "127.0.0.1", "--port", String(port), "--no-webui"],
      ["--ctx-size", String(CONTEXT_TOKENS), "--parallel", "1", "--temp", "0", "--reasoning", "off"],
    ].flat(),
    // Threads that spin while they wait for each other crawl on a busy machine.
    { stdio: ["ignore", output, output], env: { OMP_WAIT_POLICY: "passive", ...process.env } },
  );
  closeSync(output);
  await once(child, "spawn");
  const exited = once(child, "exit");
  const stop = async () => {
    child.kill("SIGKILL");
    await exited;
  };
  process.once("exit", () => child.kill("SIGKILL"));

  const deadline = Date.now() + START_TIMEOUT_MS;
  while (child.exitCode === null && child.signalCode === null && Date.now() < deadline) {
    const response = await fetch(`${url}/props`).catch(() => undefined);
    if (response?.ok) {
      const { build_info: version }: { build_info: string } = JSON.parse(await response.text());
      return { url, version, log, stop };
    }
    await sleep(200);
  }
  await stop();
  const ending = readFileSync(log, "utf8").trimEnd().split("\n").slice(-10).join("\n");
  throw new Error(`${program} did not start. ${log} ends:\n${ending}`);
}

async function freePort(): Promise<number> {
  await using probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const address = probe.address();
  if (address === null || typeof address === "string") throw new Error("No port is free on 127.0.0.1.");
  return address.port;
}
