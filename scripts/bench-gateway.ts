// node scripts/bench-gateway.ts [CALLS]. The gateway beside a direct connection and a bare proxy; its memory; its list of runs.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const CALLS = Number(process.argv[2] ?? 100_000);
const CLIENTS = 50;
const MAIN = join(import.meta.dirname, "../src/cli/main.ts");
const folder = mkdtempSync(join(tmpdir(), "fairlead-bench-"));
const children: ChildProcess[] = [];

/** Starts a server, whose output begins with its URL in JSON. */
async function start(...args: string[]) {
  const child = spawn(process.execPath, args, {
    cwd: folder,
    stdio: ["ignore", "pipe", openSync(join(folder, "log"), "a")],
  });
  children.push(child);
  for await (const line of createInterface(child.stdout)) {
    const [url] = /http:[^"]+/.exec(line) ?? [];
    if (url) return { url, pid: child.pid };
  }
  throw new Error(`${args.join(" ")} did not start.`);
}

let orders = 0;
async function connect(url: string, name: string, headers = {}) {
  const client = new Client({ name: "bench", version: "1" }, { versionNegotiation: { mode: "auto" } });
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  await client.listTools();
  return async () => {
    const id = orders++;
    const { content } = await client.callTool({ name, arguments: { id } });
    if (!content[0].text.startsWith(`order ${id} `)) throw new Error(content[0].text);
  };
}

async function timed(work: () => Promise<unknown>) {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** Calls a second, with every client making one call after another. */
async function rate(clients: (() => Promise<void>)[], calls: number) {
  let left = calls;
  const work = async (call) => {
    while (left-- > 0) await call();
  };
  return (calls / (await timed(() => Promise.all(clients.map(work))))) * 1000;
}

try {
  const upstream = await start(join(import.meta.dirname, "bench-gateway/upstream.ts"));
  const proxy = await start(join(import.meta.dirname, "bench-gateway/proxy.ts"), upstream.url);
  const config = {
    mcpServers: { shop: { url: upstream.url, trusted: true } },
    serve: { port: 0, rateLimit: { calls: 1_000_000, perMs: 1000 } },
  };
  writeFileSync(join(folder, "fairlead.json"), JSON.stringify(config));
  const key = execFileSync(process.execPath, [MAIN, "keys", "create", "bench", "--role", "run", "--json"], {
    cwd: folder,
  });
  const headers = { authorization: `Bearer ${JSON.parse(String(key)).token}` };
  const server = await start(...(process.env.GATEWAY_FLAGS?.split(" ") ?? []), MAIN, "serve", "--json");
  const many = (...args: Parameters<typeof connect>) =>
    Promise.all(Array.from({ length: CLIENTS }, () => connect(...args)));
  const gateway = await many(`${server.url}/mcp`, "shop__get_order", headers);
  const ways = [await many(upstream.url, "get_order"), await many(proxy.url, "get_order"), gateway];
  for (const clients of ways) await rate(clients, 4000);

  // They take turns, so that a change in the machine's load falls on all.
  const [times, rates] = [ways.map((): number[] => []), ways.map((): number[] => [])];
  for (let round = 0; round < 5; round++) {
    for (const [way, clients] of ways.entries()) {
      for (let call = 0; call < 400; call++) times[way].push(await timed(clients[0]));
      rates[way].push(await rate(clients, 2000));
    }
  }
  const [ms, perSecond] = [times.map(median), rates.map(median)];
  for (const [way, name] of ["direct", "bare proxy", "gateway"].entries()) {
    const alone = `median ${ms[way].toFixed(2)} ms (+${(ms[way] - ms[0]).toFixed(2)})`;
    const together = `${perSecond[way].toFixed(0)}/s (${(perSecond[way] / perSecond[0]).toFixed(2)} of direct)`;
    console.log(`${name}: ${alone}; ${CLIENTS} clients: ${together}`);
  }

  const memory = () => Math.round(Number(execFileSync("ps", ["-o", "rss=", "-p", String(server.pid)])) / 1024);
  const resident = [memory()];
  for (let part = 0; part < 10; part++) resident.push(await rate(gateway, CALLS / 10).then(memory));
  console.log(`resident MiB over ${CALLS} more calls: ${resident.join(" ")}`);

  for (const path of ["runs", "runs?status=waiting", "runs?status=done", "runs?agent=default", "waits"]) {
    const list = async () => {
      const response = await fetch(`${server.url}/v1/${path}`, { headers });
      if (!response.ok) throw new Error(await response.text());
      await response.json();
    };
    const samples: number[] = [];
    for (let turn = 0; turn < 21; turn++) samples.push(await timed(list));
    console.log(`GET /v1/${path}: ${median(samples).toFixed(1)} ms`);
  }
} finally {
  for (const child of children.toReversed()) if (child.kill()) await once(child, "exit");
  rmSync(folder, { recursive: true });
}
process.exit();
