// The tour in a terminal. Each `fairlead` below is the real command, in a process of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { styleText } from "node:util";
import { bin, say, showCommand } from "./command.ts";
import { openShop } from "./shop.ts";

const [DONE, WAITING] = [0, 3];

export async function tour(model: string | undefined): Promise<void> {
  async function fairlead(expected: number, ...args: string[]): Promise<void> {
    const [code] = await once(start(args), "exit");
    if (code === expected) return;
    say(
      `The tour ends here: that command exited with ${code}, not ${expected}.${model ? " A real model may go its own way." : ""}`,
    );
    process.exit(1);
  }
  const run = (prompt: string) => fairlead(WAITING, "run", prompt, ...(model ? ["--model", model] : []));

  say("1. The look-up runs. The refund is a write, so it waits, and the process ends.");
  await run("The bell in order 1042 arrived cracked. Refund it.");
  showShop("1042");

  say("2. A new process approves it, and the run goes on.");
  await fairlead(DONE, "approve", "last");
  showShop("1042");

  say("3. The journal has all of it.");
  await fairlead(DONE, "show", "last");

  say("4. Another refund. This time the process is killed after the money has left, before the shop replies.");
  await run("Order 1043 never arrived. Refund it.");
  const doomed = start(["approve", "last"], { BANK_DELAY_MS: "60000" });
  const ended = once(doomed, "exit");
  while (refundsOf("1043").length === 0 && doomed.exitCode === null) await sleep(20);
  doomed.kill("SIGKILL");
  await ended;
  console.log(styleText("red", "\nKilled with SIGKILL."));

  say("5. A new process finds a write that started and never reported. It asks the shop, and does not send it again.");
  await fairlead(DONE, "resume", "last");
  showShop("1043");

  say("6. The jacket turns up after all. Undo the run.");
  await fairlead(DONE, "undo", "last");
  showShop("1043");

  say("To look around:");
  console.log(`  cd ${relative(process.cwd(), import.meta.dirname)}\n  node ../../bin/fairlead.js runs`);
  say("To see it in a browser:");
  console.log("  npm start -- --serve");
}

function start(args: string[], env: Record<string, string> = {}) {
  showCommand(args);
  // With no standard input nothing prompts, as in a script or a cron job.
  return spawn(process.execPath, [bin, ...args], {
    cwd: import.meta.dirname,
    env: { ...process.env, ...env },
    stdio: ["ignore", "inherit", "inherit"],
  });
}

function refundsOf(orderId: string) {
  const shop = openShop();
  const refunds = shop.prepare("SELECT amount, status FROM refunds WHERE orderId = ?").all(orderId);
  shop.close();
  return refunds;
}

function showShop(orderId: string): void {
  const refunds = refundsOf(orderId).map(({ amount, status }) => `$${Number(amount).toFixed(2)} ${String(status)}`);
  const summary =
    refunds.length === 0
      ? "no refund"
      : `${refunds.length} refund${refunds.length > 1 ? "s" : ""}, ${refunds.join(", ")}`;
  console.log(styleText("magenta", `\nIn the shop's database, order ${orderId} has ${summary}.`));
}
