import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { startExporting, tracesEndpoint } from "../../src/server/telemetry/export.ts";
import { traceRuns } from "../../src/server/telemetry/spans.ts";
import { REFUND, shop } from "../cli/project.ts";
import { open } from "../support/runs.ts";

/** An OTLP/HTTP receiver. */
async function receiver(status = 200) {
  const [spans, requests] = [[], []];
  const server = createServer((request, response) => {
    void json(request).then(({ resourceSpans: [{ resource, scopeSpans }] }) => {
      requests.push({ url: request.url, key: request.headers["x-key"], resource });
      spans.push(...scopeSpans.flatMap((scope) => scope.spans));
      return response.writeHead(status, { "content-type": "application/json" }).end("{}");
    });
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return { spans, requests, url: `http://127.0.0.1:${server.address().port}` };
}

test("`run` and then `approve` send one trace, with one root, before they exit", async () => {
  const { spans, requests, url } = await receiver();
  const { project } = await shop(REFUND, { telemetry: { content: true } });
  Object.assign(project.env, {
    OTEL_EXPORTER_OTLP_ENDPOINT: url,
    OTEL_EXPORTER_OTLP_HEADERS: "x-key=k",
    OTEL_SERVICE_NAME: "desk",
  });
  const { waits } = await project.json(3, "run", "Refund it");
  await project.json(0, "approve", waits[0].id);

  const [run, chat] = ["invoke_agent default", "chat m"];
  expect(spans.map(({ name }) => name)).toEqual([chat, run, "execute_tool refund", chat, run]);
  expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(1);
  const parents = spans.map(({ parentSpanId }) => spans.findIndex(({ spanId }) => spanId === parentSpanId));
  expect(parents).toEqual([1, -1, 4, 4, 1]);
  expect(spans[1].parentSpanId).toBeUndefined();
  expect(JSON.stringify(spans[2].attributes)).toContain("1042");
  expect(requests[0]).toMatchObject({ url: "/v1/traces", key: "k" });
  expect(requests[0].resource.attributes).toContainEqual({ key: "service.name", value: { stringValue: "desk" } });
});

test("a receiver that refuses is reported once, and fails nothing", async () => {
  const { url } = await receiver(401);
  const warnings = [];
  const flush = await startExporting({ OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: url }, (text) => warnings.push(text));
  const { runtime, start } = await open(["Done"]);
  traceRuns(runtime);
  expect((await start()).status).toBe("done");
  await flush();
  expect(warnings).toEqual([expect.stringContaining(`could not be sent to ${url}`)]);
});

test("nothing is sent unless a variable says where, and what cannot work is refused", async () => {
  const base = { OTEL_EXPORTER_OTLP_ENDPOINT: (await receiver()).url };
  const off = [
    {},
    { OTEL_EXPORTER_OTLP_ENDPOINT: " " },
    { ...base, OTEL_SDK_DISABLED: "TRUE" },
    { ...base, OTEL_TRACES_EXPORTER: "none" },
  ];
  for (const env of off) expect(tracesEndpoint(env)).toBeUndefined();
  await expect(startExporting({ OTEL_EXPORTER_OTLP_ENDPOINT: "not a url" })).rejects.toThrow("http or https URL");
  await expect(startExporting({ ...base, OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" })).rejects.toThrow("gRPC");
});
