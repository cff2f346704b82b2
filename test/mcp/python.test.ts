import { spawn } from "node:child_process";
import { once } from "node:events";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { inRepository } from "../cli/project.ts";
import { hasProgram } from "../support/programs.ts";
import { installPythonSdk, PYTHON } from "../support/python.ts";
import { calls, results, tempStore } from "../support/runs.ts";
import { gated } from "./support.ts";

const SERVER = inRepository("test/fixtures/servers/library.py");
const STDIO = { command: PYTHON, args: [SERVER, "stdio"], connectTimeoutMs: 40_000 };

async function listen(transport: string, path: string) {
  const child = spawn(PYTHON, [SERVER, transport], { stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => void child.kill("SIGKILL"));
  const [port] = await once(child.stdout, "data");
  return { url: `http://127.0.0.1:${Number(String(port))}${path}` };
}

describe.skipIf(!hasProgram("python3", "apt-get install python3 python3-venv"))("a server on the Python SDK", () => {
  beforeAll(installPythonSdk, 300_000);

  test.each([
    ["stdio", async () => STDIO],
    ["Streamable HTTP", () => listen("http", "/mcp")],
    ["SSE", () => listen("sse", "/sse")],
  ])("works over %s", async (_, options) => {
    const script = [
      calls(
        ["s__find", { title: "Nana" }],
        "s__shelves",
        "s__cover",
        ["s__read_resource", { uri: "library://hours" }],
        ["s__get_prompt", { name: "review", arguments: { title: "Nana" } }],
        ["s__borrow", { title: "Nana" }],
      ),
      "done",
    ];
    const { runtime, model, start, names } = await gated(await options(), { script });
    const progress: string[] = [];
    const { waits } = await start({ onEvent: (event) => event.type === "progress.delta" && progress.push(event.text) });
    expect(await runtime.answer(waits[0].id, { weeks: 2 })).toMatchObject({ status: "done", unsettled: [] });
    const [book, ...rest] = results(model);
    expect(JSON.parse(book)).toEqual({ title: "Nana", author: { name: "Émile Zola", born: null } });
    expect(rest).toEqual([
      "north\nsouth",
      "[image: image/png, 70 bytes]",
      "Nine to five",
      expect.stringContaining("Review Nana"),
      "Nana for 2 weeks",
    ]);
    expect(progress).toEqual(["Searching (1/2)"]);
    expect(await names()).not.toContain("s__list_resource_templates");
  });

  test("takes an answer after a restart, though it can no longer read its own state", async () => {
    const store = tempStore();
    const first = await gated(STDIO, { store });
    const { waits } = await first.call("borrow", { title: "Nana" });
    await first.runtime.close();
    const { runtime } = await gated(STDIO, { store });
    expect((await runtime.answer(waits[0].id, { weeks: 3 })).output).toEqual({ result: "Nana for 3 weeks" });
  });
});
