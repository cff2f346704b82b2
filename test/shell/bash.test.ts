import { PassThrough } from "node:stream";
import { expect, test } from "vitest";
import { Bash } from "../../src/tools/shell/bash.ts";

test("output that arrives after a command was stopped is not taken for a background job's", async () => {
  // Pipes of our own, since a real one delivers that late only now and then.
  const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()];
  const bash = new Bash({ stdin, stdout, stderr, exited: new Promise(() => {}), kill: async () => {} });
  stdout.emit("data", Buffer.from("from a job"));
  await bash.run("yes", 1, new AbortController().signal);
  stdout.emit("data", Buffer.from("y\n"));
  expect([bash.ending, bash.takeBackground()]).toEqual(["timeout", "from a job"]);
});
