// Runs the real `fairlead serve` on the desk, and opens its console.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { relative } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { styleText } from "node:util";
import { openBrowser } from "../../src/cli/browser.ts";
import { bin, say, showCommand } from "./command.ts";
import { workTheMorning } from "./morning.ts";

const DEFAULT_PORT = 4747;

export async function serveDesk({ model, port }: { model?: string; port?: string }): Promise<void> {
  const args = ["serve", "--port", port ?? String((await isFree(DEFAULT_PORT)) ? DEFAULT_PORT : 0)];
  showCommand(args);
  const server = spawn(process.execPath, [bin, ...args, "--json"], {
    cwd: import.meta.dirname,
    env: { ...process.env, DESK_MODEL: model },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const closed = once(server, "close");
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => server.kill(signal));
  process.on("exit", () => server.kill());
  // Its log has a line for each request, which would bury the link.
  createInterface(server.stderr).on("line", (line) => line.includes('"level":"info"') || console.error(line));

  const { url, console: link } = await firstValueIn(server.stdout);
  if (url && link) {
    const isWaiting = await workTheMorning(url).catch((error: unknown) => {
      if (!server.killed) console.error(`The sample runs failed. ${error instanceof Error ? error.message : ""}`);
      return false;
    });
    if (!server.killed) invite(url, link, isWaiting);
  }
  const [code] = await closed;
  process.exitCode = code ?? 1;
}

function invite(url: string, link: string, isWaiting: boolean): void {
  say(
    isWaiting
      ? "A refund is waiting for your approval. This link signs you in, once:"
      : "No refund is waiting: the console shows what happened. This link signs you in, once:",
  );
  console.log(`\n  ${styleText("cyan", link)}\n`);
  const config = relative(process.cwd(), `${import.meta.dirname}/fairlead.config.ts`);
  const command = `node ${relative(process.cwd(), bin)} --config ${config} keys link me --role admin --url ${url}`;
  console.log(`For another link:\n  ${command}\n\nCtrl-C stops the server.`);
  if (process.stdout.isTTY) openBrowser(new URL(link));
}

/** What the server prints once it listens. It has neither field if it could not start, which its log explains. */
async function firstValueIn(output: Readable): Promise<{ url?: string; console?: string }> {
  let text = "";
  for await (const line of createInterface(output)) {
    text += line;
    if (line === "}") return JSON.parse(text);
  }
  return {};
}

async function isFree(port: number): Promise<boolean> {
  const probe = createServer().listen(port, "127.0.0.1");
  try {
    await once(probe, "listening");
    await once(probe.close(), "close");
    return true;
  } catch {
    return false;
  }
}
