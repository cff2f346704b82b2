import { setTimeout as sleep } from "node:timers/promises";
import type { Env } from "../../config/config.ts";
import { FairleadError, messageOf } from "../../core/errors.ts";
import { loadPeer } from "../../core/peer.ts";

const PEERS =
  "@opentelemetry/sdk-trace-node@2 @opentelemetry/resources@2 @opentelemetry/exporter-trace-otlp-http@0.223";
/** A collector that is down must not keep a command from ending. */
const FLUSH_MS = 3000;
const MAX_QUEUED_SPANS = 20_000;

let isExporting = false;

/** Where the standard variables say to send spans, if anywhere. */
export function tracesEndpoint(env: Env): string | undefined {
  const read = (name: string) => env[`OTEL_${name}`]?.trim() || undefined;
  if (read("SDK_DISABLED")?.toLowerCase() === "true" || read("TRACES_EXPORTER") === "none") return undefined;
  return read("EXPORTER_OTLP_TRACES_ENDPOINT") ?? read("EXPORTER_OTLP_ENDPOINT")?.replace(/\/?$/, "/v1/traces");
}

/**
 * Sends the spans of `traceRuns` over OTLP, if `env` names an endpoint and that has not begun already. Gives a function
 * that sends what is left, and stops. `warn` hears once of each spell in which spans are lost.
 */
export async function startExporting(
  env: Env,
  warn: (message: string) => void = () => {},
): Promise<() => Promise<void>> {
  const url = tracesEndpoint(env);
  if (url === undefined || isExporting) return async () => {};
  checkEndpoint(url, env);
  const [sdk, resources, { OTLPTraceExporter }] = await loadPeers();
  const { idGenerator, SCOPE, setOwnTracer } = await import("./roots.ts");

  let isFailing = false;
  const report = (problem: string | undefined) => {
    if (problem !== undefined && !isFailing) warn(`Spans could not be sent to ${new URL(url).origin}: ${problem}.`);
    isFailing = problem !== undefined;
  };
  const exporter = new OTLPTraceExporter({ url });
  const processor = new sdk.BatchSpanProcessor(
    {
      export: (spans, done) =>
        exporter.export(spans, (result) => {
          report(result.error && messageOf(result.error));
          done(result);
        }),
      shutdown: () => exporter.shutdown(),
    },
    env.OTEL_BSP_MAX_QUEUE_SIZE ? {} : { maxQueueSize: MAX_QUEUED_SPANS },
  );
  const resource = resources
    .defaultResource()
    .merge(resources.resourceFromAttributes({ "service.name": SCOPE }))
    .merge(resources.detectResources({ detectors: [resources.envDetector] }));
  const provider = new sdk.NodeTracerProvider({ resource, idGenerator, spanProcessors: [processor] });
  setOwnTracer(provider.getTracer(SCOPE));
  isExporting = true;

  return async () => {
    setOwnTracer(undefined);
    isExporting = false;
    const late = sleep(FLUSH_MS, `it did not take them within ${FLUSH_MS / 1000} seconds`, { ref: false });
    report(await Promise.race([provider.shutdown().then(() => undefined, messageOf), late]));
  };
}

function checkEndpoint(url: string, env: Env): void {
  const example = "as in OTEL_EXPORTER_OTLP_ENDPOINT=http://localhost:4318";
  if (!/^https?:$/.test(URL.parse(url)?.protocol ?? ""))
    throw new FairleadError("usage", `No spans are sent: the OTLP endpoint must be an http or https URL, ${example}.`);
  if ((env.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL || env.OTEL_EXPORTER_OTLP_PROTOCOL)?.trim() === "grpc") {
    const fix = `Set the protocol to http/json, and name the collector's HTTP port, ${example}`;
    throw new FairleadError("usage", `No spans are sent: OTLP over gRPC is not supported. ${fix}.`);
  }
}

function loadPeers() {
  const load = () =>
    Promise.all([
      import("@opentelemetry/sdk-trace-node"),
      import("@opentelemetry/resources"),
      import("@opentelemetry/exporter-trace-otlp-http"),
    ]);
  return loadPeer(PEERS, load, "No spans are sent: that needs the OpenTelemetry SDK.");
}
