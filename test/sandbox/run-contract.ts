// A program: runs the contract with the options in its argument, as whoever started it, and prints each failure.
import { inspect } from "node:util";
import { createSandbox } from "../../src/sandbox/create.ts";
import { sandboxContract } from "../../src/testing/contracts/sandbox.ts";

const own = JSON.parse(process.argv[2] ?? "{}");
for (const each of sandboxContract((options) => createSandbox({ ...own, ...options }))) {
  try {
    await each.run();
    process.stdout.write(`ok ${each.name}\n`);
  } catch (error) {
    process.stdout.write(`FAILED ${each.name}\n${inspect(error)}\n`);
    process.exitCode = 1;
  }
}
