import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, renameSync } from "node:fs";
import { crc32, inflateSync } from "node:zlib";
import { assert, vi } from "vitest";
import { undelimit } from "../../src/core/labels.ts";
import { hasProgram } from "../support/programs.ts";
import { calls } from "../support/runs.ts";
import { project, working } from "../workspace/support.ts";

export const hasDesktop = ["bwrap", "Xvfb", "xdotool", "xwininfo", "wish", "l3afpad"].every((name) =>
  hasProgram(name, "apt-get install bubblewrap xvfb xdotool x11-utils tk l3afpad"),
);

export const PROBE = readFileSync(new URL("probe.tcl", import.meta.url), "utf8");
export const ALLOW = { policy: { default: "allow" } };

/** One turn: each step is an action's name, or a name and an input. */
export const turn = (...steps) =>
  calls(...steps.map((step) => (typeof step === "string" ? `desktop_${step}` : [`desktop_${step[0]}`, step[1]])));

/** An agent with a desktop that shows probe.tcl, unless `desktop` names another application. */
export async function probing(turns, { desktop, builtins, place = project({ "probe.tcl": PROBE }), ...options } = {}) {
  const mark = randomUUID();
  const settings = { command: ["wish", "probe.tcl"], name: "probe", env: { PROBE_MARK: mark }, ...desktop };
  const made = await working(turns, {
    place,
    builtins: { use: ["desktop"], desktop: settings, ...builtins },
    ...options,
  });
  const results = () => made.model.requests.at(-1).messages.flatMap((message) => message.results ?? []);
  const log = place.at("events.log");
  return {
    ...made,
    place,
    results,
    said: () => results().map(({ text }) => undelimit(text)),
    running: () => marked(mark),
    /** What reached the application. */
    events: (pattern = /./) =>
      (existsSync(log) ? readFileSync(log, "utf8") : "").split("\n").filter((line) => pattern.test(line)),
    /** Has the application run some Tcl of its own accord. */
    async order(script) {
      place.write("order.new", script);
      renameSync(place.at("order.new"), place.at("order.tcl"));
      await vi.waitUntil(() => !existsSync(place.at("order.tcl")), { timeout: 10_000, interval: 10 });
    },
  };
}

/** The processes that have this in their environment. */
export function marked(mark) {
  const script = 'grep -lsF "$0" /proc/[0-9]*/environ; true';
  const paths = execFileSync("sh", ["-c", script, mark], { encoding: "utf8" }).split("\n").filter(Boolean);
  return paths.map((path) => Number(path.split("/")[2]));
}

/** Reads a PNG of unfiltered RGB rows, checking each chunk's sum. */
export function readPng({ data }) {
  const file = Buffer.from(data, "base64");
  const chunks = {};
  for (let at = 8; at < file.length; at += file.readUInt32BE(at) + 12) {
    const body = file.subarray(at + 4, at + 8 + file.readUInt32BE(at));
    assert.equal(file.readUInt32BE(at + 4 + body.length), crc32(body));
    chunks[body.toString("latin1", 0, 4)] = body.subarray(4);
  }
  const [width, height] = [chunks.IHDR.readUInt32BE(0), chunks.IHDR.readUInt32BE(4)];
  const rows = inflateSync(chunks.IDAT);
  assert.equal(rows.length, (width * 3 + 1) * height);
  const colourAt = (x, y) => {
    const at = y * (width * 3 + 1) + 1 + x * 3;
    return rows.toString("hex", at, at + 3);
  };
  return { width, height, colourAt };
}
