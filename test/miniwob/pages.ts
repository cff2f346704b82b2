// MiniWoB++ (Farama Foundation, MIT licence), from its own package on PyPI. Nothing of it is in this repository.
import { execFile } from "node:child_process";
import { hash } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { promisify } from "node:util";

const VERSION = "1.1.0";
const SHA256 = "297006e84219d56ad037e843527ed773a4a82509dc43b6031ec4a3ad3e3e61d9";
const CACHE = join(import.meta.dirname, `../../node_modules/.cache/miniwob-${VERSION}`);
const PAGES = join(CACHE, "miniwob/html");
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
};
const run = promisify(execFile);

async function download() {
  if (existsSync(PAGES)) return;
  await run("python3", ["-m", "venv", join(CACHE, "venv")]);
  await run(join(CACHE, "venv/bin/pip"), [
    "download",
    "--quiet",
    "--no-deps",
    "--only-binary",
    ":all:",
    "-d",
    CACHE,
    `miniwob==${VERSION}`,
  ]);
  const wheel = join(CACHE, `miniwob-${VERSION}-py3-none-any.whl`);
  if (hash("sha256", readFileSync(wheel)) !== SHA256) throw new Error(`${wheel} is not the file that was expected.`);
  await run("python3", ["-m", "zipfile", "-e", wheel, CACHE]);
}

/** Added to each task: it starts one seeded episode, allows it more than 10 seconds, and reports its raw reward. */
const referee = (seed) => `<script>addEventListener("load", () => setTimeout(() => {
  const end = core.endEpisode;
  core.endEpisode = (...given) => { end(...given); core.endEpisode = end; fetch("/reward?" + WOB_RAW_REWARD_GLOBAL); };
  core.EPISODE_MAX_TIME = 120000;
  Math.seedrandom("${seed}");
  core.startEpisodeReal();
}))</script>`;

/** Serves the tasks on loopback. A reward goes to `rewards`, where no solver can read it. */
export async function serveTasks() {
  await download();
  const rewards = new EventEmitter();
  const server = createServer((request, response) => {
    const { pathname, search, searchParams } = new URL(request.url, "http://localhost");
    if (pathname === "/reward") rewards.emit("reward", Number(search.slice(1)));
    const seed = searchParams.get("seed");
    readFile(join(PAGES, pathname)).then(
      (body) =>
        response
          .writeHead(200, { "content-type": TYPES[extname(pathname)] ?? "image/png" })
          .end(seed ? body + referee(Number(seed)) : body),
      () => response.writeHead(204).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { host: `127.0.0.1:${server.address().port}`, rewards, close: () => server.close().closeAllConnections() };
}
