// Opens a page and then waits, to be killed or told to close. Its argument is a folder to work in.
import { once } from "node:events";
import { join } from "node:path";
import { agent, createRuntime } from "../../src/index.ts";
import { createSandbox } from "../../src/sandbox/create.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";
import { browserTools } from "../../src/tools/browser/index.ts";
import { createWorkspace } from "../../src/tools/workspace/workspace.ts";

const [root, backend] = process.argv.slice(2);
const stateDir = join(root, ".fairlead");
const tools = browserTools({
  workspace: createWorkspace({ root, stateDir }),
  sandbox: createSandbox({ backend }),
  egress: {},
  place: { workspace: root, stateDir },
});
const model = scriptedModel(async ({ step, results }) => {
  if (step === 0) return { calls: [{ tool: "browser_tabs", input: { action: "new" } }] };
  console.log(JSON.stringify(results));
  await once(process.stdin.resume(), "end");
  return { text: "Over." };
});
const runtime = await createRuntime({ agents: [agent({ name: "desk", model, tools })], store: ":memory:" });
await runtime.run("desk", "go");
await runtime.close();
