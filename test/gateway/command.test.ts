import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { inRepository, MAIN, Project } from "../cli/project.ts";
import { isAlive, sloppy } from "../mcp/support.ts";
import { hasProgram } from "../support/programs.ts";
import { installPythonSdk, PYTHON } from "../support/python.ts";
import { spy } from "../support/runs.ts";
import { openGateway, read } from "./support.ts";

test("`fairlead approve` in another process and folder lets a call through, and tools cannot write to the protocol", async () => {
  const project = new Project();
  project.writeShop({ gateway: { holdMs: 0 } });
  const config = project.read("fairlead.config.mts");
  project.write("fairlead.config.mts", `${config}process.stdout.write("noise from the config");`);
  const client = new Client({ name: "test", version: "1" });
  const errors = [];
  // oxlint-disable-next-line unicorn/prefer-add-event-listener -- a client is no event target
  client.onerror = (error) => errors.push(error);
  const args = [MAIN, "gateway", "--principal", "dana"];
  const { dir: cwd, env } = project;
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env, stderr: "ignore" }));
  onTestFinished(() => client.close());
  const call = async (name, input = {}) => read(await client.callTool({ name, arguments: input }));

  expect((await call("whoami")).structuredContent).toEqual({ principal: { id: "dana" } });
  const { text } = await call("refund", { order: "7" });
  const advised = /`fairlead (.*?)`/.exec(text)[1].split(" ");
  expect(await new Project().run(...advised)).toMatchObject({ stderr: expect.not.stringContaining("error") });
  expect(project.effects).toEqual([]);
  expect(await call("refund", { order: "7" })).toMatchObject({ text: "refunded" });
  expect([project.effects, errors]).toEqual([["refund 7"], []]);
});

test("the end of input is answered for, and leaves no server running", async () => {
  const project = new Project();
  const upstream = sloppy();
  project.write("fairlead.json", { mcpServers: { s: upstream.options }, policy: { default: "allow" } });
  const request = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "say" } };
  const [served, misspelt] = await Promise.all([
    project.pipe(`not JSON\n${JSON.stringify(request)}\n`, "gateway", "--server", "s"),
    project.run("gateway", "--server", "ss"),
  ]);
  expect(served).toMatchObject({ code: 0, json: { id: 1, result: { content: [{ text: "say" }] } } });
  expect(upstream.entries("start").filter(({ pid }) => isAlive(pid))).toEqual([]);
  expect(misspelt).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining("`s`") });
});

describe.skipIf(!hasProgram("python3", "apt-get install python3 python3-venv"))("the Python client", () => {
  beforeAll(installPythonSdk, 300_000);

  test("works in both eras over HTTP, and over stdio", async () => {
    const refund = spy({ execute: () => ({ id: 7 }), outputSchema: z.object({ id: z.number() }) });
    const { url, key } = await openGateway({ tools: { refund } });
    const project = new Project();
    project.writeShop({ gateway: { holdMs: 0 } });
    const plan = { url, tokens: [await key("dana"), await key("eve")], approver: await key("kim", "approve") };
    const args = [inRepository("test/gateway/client.py"), JSON.stringify(plan), process.execPath, MAIN, "gateway"];
    const { stdout } = await promisify(execFile)(PYTHON, args, { cwd: project.dir, env: project.env });
    const approved = { tools: ["refund"], first: "pending", second: { id: 7 } };
    expect(JSON.parse(stdout)).toMatchObject([
      { version: "2026-07-28", ...approved },
      { version: "2025-11-25", ...approved },
      { version: "2026-07-28", tools: expect.arrayContaining(["echo"]), first: "pending", second: "hello" },
    ]);
    expect(refund.inputs).toHaveLength(2);
  });
});
