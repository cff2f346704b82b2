// Runs the JSON-RPC tests of the A2A test kit (a2aproject/a2a-tck) against a real server with a scripted model.
// Usage: node scripts/a2a-kit.ts KIT_FOLDER [PYTHON] [PYTEST_ARGUMENTS...]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createRuntime } from "../src/index.ts";
import { createServer } from "../src/server/index.ts";
import { startFront, startPushStub } from "./a2a-kit/front.ts";
import { scenarios } from "./a2a-kit/scenarios.ts";

/** The kit's receiver of notifications would listen on every interface. */
const PYTEST_ON_LOOPBACK = `
import http.server, sys, pytest
start = http.server.HTTPServer.__init__
http.server.HTTPServer.__init__ = lambda self, address, *rest: start(self, ("127.0.0.1", address[1]), *rest)
sys.exit(pytest.main(sys.argv[1:]))`;

const [kit, python = "python3", ...more] = process.argv.slice(2);
if (kit === undefined || !existsSync(join(kit, "tests/compatibility"))) {
  console.error("Name the folder of the A2A 1.0 test kit: node scripts/a2a-kit.ts KIT_FOLDER [PYTHON]");
  process.exit(2);
}

const folder = mkdtempSync(join(tmpdir(), "fairlead-a2a-kit-"));
const { subject, observer } = scenarios(folder);
const runtime = await createRuntime({ agents: [subject], store: join(folder, "fairlead.db") });
runtime.internals.observe(observer);
const { token } = await runtime.keys.create({ principal: "kit", roles: ["run"] });
const stub = await startPushStub();
const front = await startFront(token, stub.url, (request) => server.fetch(request));
const a2a = { directReplies: true, push: { allowedHosts: [new URL(stub.url).host] } };
const server = createServer({
  runtime,
  serve: { publicUrl: front.url, graceMs: 0, a2a },
  log: (level, message, fields) => level !== "info" && console.error(message, fields),
});

const options = [`--sut-host=${front.url}`, "--transport=jsonrpc", "--webhook-host=127.0.0.1", "--tb=short", "-q"];
const pytest = spawn(python, ["-c", PYTEST_ON_LOOPBACK, "tests/compatibility", ...options, ...more], {
  cwd: kit,
  stdio: "inherit",
  env: { ...process.env, NO_PROXY: "*", no_proxy: "*" },
});
try {
  const [code] = await once(pytest, "exit");
  process.exitCode = typeof code === "number" ? code : 1;
} finally {
  await server.close();
  await Promise.all([front.close(), stub.close()]);
  rmSync(folder, { recursive: true });
}
