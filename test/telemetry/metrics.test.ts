import { expect, test } from "vitest";
import { createMetrics } from "../../src/server/telemetry/metrics.ts";
import { calls, open, spy } from "../support/runs.ts";

const linesOf = async (metrics) => (await (await metrics.render()).text()).split("\n");

test("runs, calls, tokens, dollars, waits and unsettled writes are counted, and a made-up name is no label", async () => {
  const tools = {
    look: spy({ effect: "read" }),
    send: spy({ effect: "write", execute: () => Promise.reject(new Error("Lost")) }),
    pay: spy({ effect: "write" }),
  };
  const usage = { inputTokens: 1000, cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 500 };
  const script = [calls("look", "invented", "send"), calls("pay")].map((turn) => ({ ...turn, usage }));
  const model = { id: "fake/m", usdPerMTok: { input: 1000, output: 2000 } };
  const { runtime, start } = await open(script, { tools, policy: { allow: ["send"] }, model });
  const metrics = createMetrics(runtime);
  const { waits } = await start();
  const lines = await linesOf(metrics);
  expect(lines).toEqual(
    expect.arrayContaining([
      'fairlead_runs_total{agent="desk",status="waiting"} 1',
      'fairlead_tool_calls_total{tool="look",outcome="ok"} 1',
      'fairlead_tool_calls_total{tool="send",outcome="unknown"} 1',
      'fairlead_tool_calls_total{tool="_other",outcome="error"} 1',
      'fairlead_tool_call_duration_seconds_count{tool="look"} 1',
      'fairlead_model_tokens_total{model="fake/m",type="input"} 2000',
      'fairlead_model_usd_total{model="fake/m"} 4',
      "fairlead_waiting_runs 1",
      "fairlead_unsettled_runs 1",
    ]),
  );
  expect(lines.join()).not.toContain("invented");

  metrics.close();
  await runtime.deny(waits[0].id);
  const later = await linesOf(metrics);
  expect(later).toContain("fairlead_waiting_runs 0");
  expect(later.join()).not.toContain('tool="pay"');
});

test("requests cannot make labels without end, and two registries stay apart", async () => {
  const { runtime } = await open([]);
  const [metrics, other] = [createMetrics(runtime), createMetrics(runtime)];
  for (let n = 0; n < 1200; n++) metrics.observeRequest({ route: `/${n}`, method: `M${n}`, status: 404, ms: 1 });
  expect(await linesOf(metrics)).toContain(
    'fairlead_http_requests_total{route="_other",method="_other",status="404"} 200',
  );
  expect((await linesOf(other)).join()).not.toContain("404");
});
