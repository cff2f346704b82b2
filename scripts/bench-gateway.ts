// node scripts/bench-gateway.ts [CALLS]. The gateway beside a direct connection, then its memory and its list of runs.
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
  const ways = [await many(upstream.url, "get_order"), await many(`${server.url}/mcp`, "shop__get_order", headers)];
  for (const clients of ways) await rate(clients, 4000);

  // The two take turns, so that a change in the machine's load falls on both.
  const [times, rates] = [ways.map((): number[] => []), ways.map((): number[] => [])];
  for (let round = 0; round < 5; round++) {
    for (const [way, clients] of ways.entries()) {
      for (let call = 0; call < 400; call++) times[way].push(await timed(clients[0]));
      rates[way].push(await rate(clients, 2000));
    }
  }
  const [[directMs, gatewayMs], [directRate, gatewayRate]] = [times.map(median), rates.map(median)];
  console.log(
    `median read: ${directMs.toFixed(2)} ms direct, ${gatewayMs.toFixed(2)} ms through the gateway, ${(gatewayMs - directMs).toFixed(2)} ms added`,
  );
  console.log(
    `${CLIENTS} clients: ${directRate.toFixed(0)}/s direct, ${gatewayRate.toFixed(0)}/s through the gateway, ${(gatewayRate / directRate).toFixed(2)} of direct`,
  );

  const memory = () => Math.round(Number(execFileSync("ps", ["-o", "rss=", "-p", String(server.pid)])) / 1024);
  const resident = [memory()];
  for (let part = 0; part < 10; part++) resident.push(await rate(ways[1], CALLS / 10).then(memory));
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
