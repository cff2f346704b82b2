import type { CompleteRequestParams, CompleteResult } from "@modelcontextprotocol/server";
import { isJsonObject } from "../../../core/json.ts";
import { shorten } from "../../../core/text.ts";
import { invalid } from "../report.ts";
import { ownerOf } from "./directory.ts";
import { findPrompt } from "./prompts.ts";
import { lookUp, serving, successOf, upstreamsOf, type Visit } from "./upstreams.ts";

/** The protocol's limit. */
const MAX_VALUES = 100;

export function complete(visit: Visit, { ref, argument, context }: CompleteRequestParams): Promise<CompleteResult> {
  return serving(visit, async () => {
    const { server, subject } = await subjectOf(visit, ref);
    const upstream = (await upstreamsOf(visit, "completion/complete")).find((each) => each.server === server);
    if (!upstream) return { completion: { values: [] } };
    const chosen = context?.arguments && { arguments: context.arguments };
    const input = { ...subject, argument: argument.name, value: argument.value, ...chosen };
    const { output } = successOf(visit, await lookUp(visit, upstream, input));
    const { values: given, total, hasMore } = isJsonObject(output) ? output : {};
    const values = Array.isArray(given) ? given.filter((value) => typeof value === "string") : [];
    return {
      completion: {
        values: values.slice(0, MAX_VALUES),
        ...(typeof total === "number" && { total }),
        hasMore: hasMore === true || values.length > MAX_VALUES,
      },
    };
  });
}

async function subjectOf(visit: Visit, ref: CompleteRequestParams["ref"]) {
  if (ref.type === "ref/prompt") {
    const { upstream, name } = await findPrompt(visit, ref.name);
    return { server: upstream.server, subject: { prompt: name } };
  }
  const owner = await ownerOf(visit, await upstreamsOf(visit, "resources/read"), ref.uri);
  if (!owner) throw invalid(`No server here has the resource template ${shorten(ref.uri, 200)}.`);
  return { server: owner.server, subject: { uriTemplate: ref.uri } };
}
