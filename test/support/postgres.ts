import { execFile, execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { Client } from "pg";
import { hasProgram } from "./programs.ts";

/** Debian keeps the server's programs off the PATH. */
const DEBIAN = "/usr/lib/postgresql";
const newest = existsSync(DEBIAN) ? readdirSync(DEBIAN).toSorted((a, b) => b - a)[0] : undefined;
export const program = (name) => (newest ? join(DEBIAN, newest, "bin", name) : name);

export const hasPostgres = hasProgram(program("initdb"), "sudo apt-get install postgresql");
export const PASSWORD = "pass/word-for-tests";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** A real server of its own, on a free port of 127.0.0.1. `settings` are those of postgresql.conf. */
export async function startPostgres(settings = {}) {
  const folder = mkdtempSync(join(tmpdir(), "fairlead-pg-"));
  // Postgres refuses to run as root.
  const idOf = (flag) => Number(execFileSync("id", [flag, "nobody"]));
  const user = process.getuid() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : {};
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, env: { PATH: process.env.PATH, LC_ALL: "C" } };
  await promisify(execFile)(
    program("initdb"),
    ["-D", folder, "-U", "fairlead", "-E", "UTF8", "-A", "trust", "--no-sync"],
    options,
  );
  const port = await freePort();
  const url = `postgres://fairlead:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}/postgres`;
  const all = { port, listen_addresses: "127.0.0.1", unix_socket_directories: "", max_connections: 200, ...settings };
  let child;
  const kill = () => child?.kill("SIGQUIT");
  process.on("exit", kill);

  async function sql(text, values = []) {
    const client = new Client(url).on("error", () => {});
    await client.connect();
    return (await client.query(text, values).finally(() => client.end())).rows;
  }

  async function start() {
    const flags = Object.entries(all).flatMap(([name, value]) => ["-c", `${name}=${value}`]);
    child = spawn(program("postgres"), ["-D", folder, ...flags], { ...options, stdio: "ignore" });
    while (!(await sql("SELECT").catch(() => {}))) {
      if (child.exitCode !== null) throw new Error("Postgres did not start.");
      await sleep(30);
    }
  }

  /** As if it had crashed: no connection is ended in good order, and the next start replays its log. */
  async function stop() {
    if (child.exitCode === null && kill()) await once(child, "exit");
  }

  await start();
  return {
    url,
    port,
    sql,
    start,
    stop,
    /** The URL of an empty store. */
    newStore: () => `${url}?schema=s${randomBytes(6).toString("hex")}`,
    async close() {
      await stop();
      process.off("exit", kill);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
