import { SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import { expect, onTestFinished, test } from "vitest";
import { agent, composite, ToolError } from "../../src/index.ts";
import { traceRuns } from "../../src/server/telemetry/spans.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";
import { blocking, calls, open, spy, tempStore } from "../support/runs.ts";

/** Registers an SDK, as a library's user would. */
function sdk() {
  const exporter = new InMemorySpanExporter();
  const processor = new SimpleSpanProcessor(exporter);
  let started = 0;
  processor.onStart = () => started++;
  trace.setGlobalTracerProvider(new NodeTracerProvider({ spanProcessors: [processor] }));
  onTestFinished(() => trace.disable());
  const spans = () => exporter.getFinishedSpans();
  const pathOf = (span) => {
    const parent = spans().find((each) => each.spanContext().spanId === span.parentSpanContext?.spanId);
    return parent ? `${pathOf(parent)} > ${span.name}` : span.name;
  };
  return {
    spans,
    named: (name) => spans().filter((span) => span.name.startsWith(name)),
    paths: () => spans().map((span) => pathOf(span).replace(/chat \S+/, "chat")),
    stillOpen: () => started - spans().length,
  };
}

const said = (spans) =>
  JSON.stringify(spans.map(({ name, attributes, status, events }) => [name, attributes, status, events]));

test("nested calls and child runs nest, in one trace across a wait and a restart, with nothing open between", async () => {
  const { spans, paths, stillOpen } = sdk();
  const store = tempStore();
  const outer = composite({
    description: "Delegate",
    inputSchema: { type: "object" },
    execute: async (_, context) => (await context.call("look", {}), (await context.run("child", "go")).text),
  });
  const start = async () => {
    const model = scriptedModel(({ step }) => (step === 0 ? calls("pay") : "Paid"));
    const others = [agent({ name: "child", model, tools: { pay: spy({ effect: "write" }) } })];
    const tools = { outer, look: spy({ effect: "read" }) };
    const opened = await open(({ step }) => (step === 0 ? calls("outer") : "Done"), { store, tools, others });
    traceRuns(opened.runtime);
    return opened;
  };
  const first = await start();
  const { waits } = await first.start();
  const [desk, under] = ["invoke_agent desk", "invoke_agent desk > execute_tool outer"];
  const child = `${under} > invoke_agent child`;
  expect(paths()).toEqual([`${desk} > chat`, `${under} > execute_tool look`, `${child} > chat`, child, under, desk]);
  expect(spans().at(-1)).toMatchObject({
    attributes: { "fairlead.run.status": "waiting" },
    status: { code: SpanStatusCode.UNSET },
  });
  expect(stillOpen()).toBe(0);
  await first.runtime.close();

  await (await start()).runtime.approve(waits[0].id);
  expect(paths().slice(6)).toEqual([
    `${child} > execute_tool pay`,
    `${child} > chat`,
    child,
    under,
    `${desk} > chat`,
    desk,
  ]);
  expect(new Set(spans().map((span) => span.spanContext().traceId)).size).toBe(1);
  expect(stillOpen()).toBe(0);
});

test("spans have usage and the kind of each error, and no content", async () => {
  const { spans, named } = sdk();
  const fails = spy({ effect: "read", execute: () => Promise.reject(new ToolError("hush", { kind: "permission" })) });
  const usage = { inputTokens: 10, cacheReadTokens: 5, cacheWriteTokens: 1, outputTokens: 3 };
  const turn = { ...calls(["fails", { a: "hush" }], "look", "barred"), text: "hush", usage };
  const tools = { fails, look: spy({ effect: "read", execute: () => "hush" }), barred: spy() };
  const { runtime } = await open([turn], { tools, policy: { deny: ["barred"] }, model: { id: "google/g" } });
  traceRuns(runtime);
  const { id } = await runtime.run("desk", "hush", { principal: { id: "ann" } });

  expect(named("chat g")).toMatchObject([
    {
      kind: SpanKind.CLIENT,
      attributes: {
        "gen_ai.provider.name": "gcp.gemini",
        "gen_ai.conversation.id": id,
        "gen_ai.usage.input_tokens": 16,
        "gen_ai.usage.cache_read.input_tokens": 5,
        "gen_ai.usage.output_tokens": 3,
      },
    },
    { status: { code: SpanStatusCode.ERROR } },
  ]);
  const errors = named("execute_tool").map(({ attributes }) => [
    attributes["gen_ai.tool.name"],
    attributes["error.type"],
  ]);
  expect(Object.fromEntries(errors)).toEqual({ fails: "permission", look: undefined, barred: "denied" });
  expect(named("invoke_agent")[0].attributes).toMatchObject({ "error.type": "model", "enduser.id": "ann" });
  expect(said(spans())).not.toContain("hush");
});

test("with `content`, spans hold what was said, redacted and bounded", async () => {
  const { spans, named } = sdk();
  const look = spy({ effect: "read", execute: () => "x".repeat(50_000) });
  const script = [calls(["look", { q: "tea" }]), "The key is sesame-1234"];
  const { runtime, start } = await open(script, { tools: { look }, runtime: { secrets: ["sesame-1234"] } });
  traceRuns(runtime, { content: true });
  await start();
  const [{ attributes }] = named("execute_tool");
  expect(attributes["gen_ai.tool.call.arguments"]).toBe('{"q":"tea"}');
  expect(attributes["gen_ai.tool.call.result"]).toMatch(/^x{15000,16000}\D*/);
  expect(attributes["gen_ai.tool.call.result"].length).toBeLessThan(16_100);
  expect(JSON.parse(named("chat")[0].attributes["gen_ai.input.messages"])).toEqual([
    { role: "user", parts: [{ type: "text", content: "go" }] },
  ]);
  expect(said(spans())).toContain("The key is");
  expect(said(spans())).not.toContain("sesame");
});

test("tracing twice gives each span once, and the last stop ends what is open", async () => {
  const { paths, stillOpen } = sdk();
  const slow = blocking({ effect: "read" });
  const { runtime } = await open([], { tools: { slow } });
  const stops = [traceRuns(runtime), traceRuns(runtime)];
  const run = runtime.call("desk", "slow", {});
  await slow.started;
  await expect.poll(stillOpen).toBe(2);
  stops[0]();
  stops[0]();
  expect(stillOpen()).toBe(2);
  stops[1]();
  slow.finish("ok");
  await run;
  expect(paths()).toEqual(["invoke_agent desk > execute_tool slow", "invoke_agent desk"]);
  expect(() => traceRuns(runtime, { contents: true })).toThrow("content");
});
