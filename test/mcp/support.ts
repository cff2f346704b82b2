import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { ToolResult } from "../../src/core/tool-result.ts";
import { mcpServer } from "../../src/tools/mcp/index.ts";
import { createOffice } from "../fixtures/servers/office.ts";
import { serveShop } from "../fixtures/servers/shop-http.ts";
import { readLedger } from "../fixtures/servers/shop.ts";
import { serveOverSse } from "../fixtures/servers/sse.ts";
import { open, tempFolder } from "../support/runs.ts";

const root = join(import.meta.dirname, "../..");
const node = (script: string, ...args: string[]) => ({
  command: process.execPath,
  args: [join(root, script), ...args],
});

export const reference = (name: string, ...args: string[]) =>
  node(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`, ...args);

/** A file in which a fixture server records what happens to it. */
function newLedger() {
  const file = join(tempFolder(), "ledger.jsonl");
  const add = (entry: object) => appendFileSync(file, `${JSON.stringify(entry)}\n`);
  return { file, add, entries: (type: string) => readLedger(file).filter((entry) => entry.type === type) };
}

export function stdioShop() {
  const { file, entries } = newLedger();
  return { options: node("test/fixtures/servers/shop-stdio.ts", file), entries };
}

export async function httpShop(settings = {}) {
  const { file, add, entries } = newLedger();
  const shop = await serveShop(file, settings);
  onTestFinished(() => shop.close());
  const calls = () => shop.requests.filter(({ method }) => method === "tools/call");
  return Object.assign(shop, { options: { url: shop.url }, add, entries, calls });
}

export async function sseShop() {
  const { file, entries } = newLedger();
  const shop = await serveOverSse(file);
  onTestFinished(() => shop.close());
  return { ...shop, entries };
}

export function stdioOffice(era: "newer" | "older" = "newer") {
  const { file, add, entries } = newLedger();
  return { options: node("test/fixtures/servers/office-stdio.ts", file, era), add, entries };
}

export const httpOffice = (era: "newer" | "older" = "newer") =>
  httpShop({ create: createOffice, sessions: era === "older" });

/** A runtime in which every tool of a server named `s` is allowed. */
export async function gated(options, { script = [], ...settings } = {}) {
  const opened = await open(script, { tools: mcpServer("s", options), policy: { default: "allow" }, ...settings });
  const call = (name: string, input = {}, how = {}) => opened.runtime.call("desk", `s__${name}`, input, how);
  const names = async () => (await opened.runtime.tools("desk")).tools.map(({ name }) => name);
  return { ...opened, call, names };
}

export function sloppy(plan = {}) {
  const { file, entries } = newLedger();
  return { options: node("test/fixtures/servers/sloppy.ts", JSON.stringify({ ...plan, ledger: file })), entries };
}

/** Lists a toolset as the runtime would, and keeps what it reports. */
export function lister(toolset) {
  const seen = { warnings: [] as string[], outages: [] as string[] };
  const list = async () =>
    toolset.list({
      context: undefined,
      principal: undefined,
      warn: (message) => seen.warnings.push(message),
      instruct: () => {},
      unavailable: (message) => seen.outages.push(message),
    });
  onTestFinished(() => toolset.close?.());
  return { ...seen, secrets: toolset.secrets, list };
}

/** A server named `s`, used with no runtime. `call` gives `{ output, text }`, or the error that was thrown. */
export function client(options) {
  const toolset = mcpServer("s", options);
  const listed = lister(toolset);
  async function call(name: string, input = {}, signal = new AbortController().signal) {
    const tool = (await listed.list())[`s__${name}`];
    return tool.execute(input, { signal, progress: () => {} }).then(
      (result) => (result instanceof ToolResult ? result : { output: result, text: result }),
      (error) => error,
    );
  }
  return { ...listed, call, close: () => toolset.close() };
}

/** A process that has ended, but that no parent has collected yet, is not alive. */
export function isAlive(pid: number) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
