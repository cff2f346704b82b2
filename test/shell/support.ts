import { execFileSync } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";
import { hasProgram } from "../support/programs.ts";
import { calls } from "../support/runs.ts";
import { working } from "../workspace/support.ts";

export const canConfine = ["bwrap", "curl", "git"].every((name) =>
  hasProgram(name, "apt-get install bubblewrap curl git"),
);

export const sh = (command, more = {}) => calls(["shell", { command, ...more }]);

/** Runs each command as one turn, to the run's end. `said` is what the model was told of each. */
export async function session(commands, options = {}) {
  const made = await working(
    commands.map((each) => (typeof each === "string" ? sh(each) : each)),
    options,
  );
  const run = await made.start();
  return { ...made, run, said: made.told() };
}

/** A `sleep` that no other test runs, and how many of it this machine has. */
export function sleeper() {
  const command = `sleep 300.${randomInt(1e9)}`;
  const count = () =>
    execFileSync("ps", ["-Ao", "args="], { encoding: "utf8" })
      .split("\n")
      .filter((line) => line === command).length;
  return { command, count };
}

/** A server on the loopback, and the requests that reached it. */
export async function site(body = "page") {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const { port } = server.address() as AddressInfo;
  return { requests, port, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}/` };
}
