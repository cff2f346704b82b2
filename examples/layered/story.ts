// What happens to the agent, step by step. The demo tells these steps, and the test checks the world between them.
import { setTimeout as sleep } from "node:timers/promises";
import { createSandbox, type JournalEvent, type Run } from "fairlead";
import { chromium } from "playwright-core";
import { findChromium } from "../../src/tools/browser/executable.ts";
import { fairlead, serve } from "./command.ts";
import type { Stage } from "./stage.ts";
import { postIssue } from "./world/github.ts";

const POLL_MS = 50;

/** Gives the status of the server's answer. */
export function openIssue({ server, world }: Stage, secret: string = world.variables.GITHUB_WEBHOOK_SECRET) {
  return postIssue(`${server.url}/hooks/github`, secret);
}

/** Follows the run that the issue started until it asks a person. The carrier answers once the run is waiting for it. */
export async function workUntilAsked(stage: Stage, onEvent?: (event: JournalEvent) => void): Promise<Run> {
  const { client, world } = stage;
  const id = await until(async () => (await client.deliveries()).items[0]?.run);
  let after = 0;
  return until(async () => {
    const run = await client.get(id);
    for (const event of (await client.events(id, { after, limit: 1000 })).items) {
      after = event.cursor;
      onEvent?.(event);
    }
    if (run.status === "running") return undefined;
    if (run.status !== "waiting") throw unexpected(run);
    if (run.waits[0].kind !== "timer") return run;
    world.carrier.finishWork();
    return undefined;
  });
}

export async function killAndRestart(stage: Stage): Promise<NodeJS.Signals | null> {
  const signal = await stage.server.stop("SIGKILL");
  stage.server = await serve(stage.place, stage.port);
  return signal;
}

/** Does what a person would with the link that the server printed. Gives the text of the request as they saw it. */
export async function approveInConsole({ server, place }: Stage): Promise<string> {
  const executablePath = findChromium({ sandbox: createSandbox() }, place.folder);
  const browser = await chromium.launch({ executablePath, handleSIGINT: false });
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    await page.goto(server.console);
    const approve = page.getByRole("button", { name: "Approve", exact: true });
    await approve.waitFor();
    const shown = await page.getByRole("main").innerText();
    await approve.click();
    await page.getByRole("status").getByText("Approved").waitFor();
    return shown;
  } finally {
    await browser.close();
  }
}

export function untilDone({ client }: Stage, id: string): Promise<Run> {
  return until(async () => {
    const run = await client.get(id);
    if (run.status === "stopped" || run.status === "failed") throw unexpected(run);
    return run.status === "done" ? run : undefined;
  });
}

export function verifyJournal({ place }: Stage, id: string) {
  return fairlead<{ events: number; head: string }[]>(place, "audit", "verify", id);
}

export function undo({ place }: Stage, id: string): Promise<Run> {
  return fairlead(place, "undo", id, "--yes");
}

async function until<Value>(look: () => Promise<Value | undefined>): Promise<Value> {
  for (; ; await sleep(POLL_MS)) {
    const value = await look();
    if (value !== undefined) return value;
  }
}

function unexpected({ status, reason, text }: Run): Error {
  return new Error(`The story ends early: the run is ${status}. ${reason ?? text}`);
}
