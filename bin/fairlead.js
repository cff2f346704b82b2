#!/usr/bin/env node
// This file must parse on an old Node, which it has to tell what to do.
import { spawn } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";

const main = new URL("../dist/cli/main.js", import.meta.url);
const [major, minor] = process.versions.node.split(".").map(Number);

if (major < 22 || (major === 22 && minor < 18)) {
  const pinned = pinnedNode();
  if (pinned) runWith(pinned);
  else {
    fail(
      `Fairlead needs Node 22.18 or later, and this is Node ${process.versions.node}. Install a newer one ` +
        "(https://nodejs.org), or run it in your project as:\n  npx -p node@24 fairlead",
    );
  }
} else if (existsSync(main)) {
  import(main.href).catch((error) => fail(`Fairlead could not start: ${error.message}\nInstall it again.`));
} else {
  fail(`Fairlead is not built yet. In ${pathOf("..")}, run:\n  npm run build`);
}

function pathOf(relative) {
  return fileURLToPath(new URL(relative, import.meta.url));
}

/** The Node that a checkout installs for itself. */
function pinnedNode() {
  const path = pathOf("../node_modules/.bin/node");
  return existsSync(path) && realpathSync(path) !== realpathSync(process.execPath) ? path : undefined;
}

function runWith(node) {
  const child = spawn(node, [fileURLToPath(import.meta.url), ...process.argv.slice(2)], { stdio: "inherit" });
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
  for (const signal of signals) process.on(signal, () => child.kill(signal));
  child.on("error", (error) => fail(`${node} could not be started: ${error.message}`));
  child.on("exit", (code, signal) => {
    if (!signal) process.exit(code);
    for (const each of signals) process.removeAllListeners(each);
    process.kill(process.pid, signal);
  });
}

function fail(message) {
  process.exitCode = 1;
  process.stderr.write(`${message}\n`);
  if (process.argv.includes("--json")) {
    process.stdout.write(`${JSON.stringify({ error: { code: "install", message } })}\n`);
  }
}
