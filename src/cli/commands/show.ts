import type { Run } from "../../core/journal/view.ts";
import { formatUsd } from "../../core/text.ts";
import { escapeJson, showJson } from "../../display/escape.ts";
import type { SentRequest } from "../../runtime/audit.ts";
import { EXIT } from "../exit-codes.ts";
import { type GlobalOptions, invocation } from "../options.ts";
import { withStoreOf } from "../store.ts";
import { paragraph } from "../terminal/layout.ts";
import { type Line, printJson, printResult, stdout } from "../terminal/output.ts";
import { summarise } from "../terminal/summary.ts";
import { timeline } from "../terminal/timeline.ts";
import { warn } from "../terminal/warn.ts";

interface Options extends GlobalOptions {
  events?: boolean;
  request?: number | true;
}

export function show(options: Options, id: string): Promise<number> {
  const { request } = options;
  return withStoreOf(options, id, async (runtime) => {
    const run = await runtime.get(id);
    if (request !== undefined) {
      printRequest(options, await runtime.audit.request(run.id, request === true ? -1 : request));
      return EXIT.done;
    }
    const events = await runtime.audit.events(run.id);
    if (options.events) printResult(options, events, () => events.map((event) => showJson(event)));
    else
      printResult(options, run, () => [
        ...timeline(events),
        ...cacheLines(run),
        ...confidenceLines(run),
        ...summarise(run, { fairlead: invocation(options) }),
      ]);
    return EXIT.done;
  });
}

function cacheLines({ cache }: Run): Line[] {
  if (!cache) return [];
  const { hitRate, savedUsd } = cache;
  const money = savedUsd === null ? "" : `, which ${savedUsd < 0 ? "cost" : "saved"} ${formatUsd(Math.abs(savedUsd))}`;
  return ["", paragraph(`Prompt cache: ${Math.round(hitRate * 100)}% of the input was read from it${money}.`)];
}

function confidenceLines({ confidence }: Run): Line[] {
  return confidence ? ["", paragraph(`Confidence is ${confidence.level}: ${confidence.reasons.join("; ")}.`)] : [];
}

/** A pipe or a file gets the very bytes. A terminal, and `--json`, get the same value with nothing hidden in it. */
function printRequest({ json }: Options, { model, request, body }: SentRequest): void {
  if (body === undefined) {
    warn(`${model} is not one of the built-in adapters, so this is the request that it was given, not an HTTP body.`);
    printJson(request);
  } else stdout.write(json || process.stdout.isTTY ? `${escapeJson(body)}\n` : body);
}
