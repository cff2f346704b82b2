import {
  type InputRequiredResult,
  isSpecType,
  type ReadResourceResult,
  ResourceNotFoundError,
} from "@modelcontextprotocol/server";
import type { Success } from "../../../core/gate/results.ts";
import { outcomeText } from "../../../core/journal/history.ts";
import { shorten } from "../../../core/text.ts";
import { readNative } from "../../../tools/mcp/native.ts";
import { metaOf } from "./content.ts";
import { ownerOf } from "./directory.ts";
import { ask, serving, successOf, upstreamsOf, type Visit } from "./upstreams.ts";

export function readResource(visit: Visit, uri: string): Promise<ReadResourceResult | InputRequiredResult> {
  return serving(visit, async () => {
    const upstream = await ownerOf(visit, await upstreamsOf(visit, "resources/read"), uri);
    if (!upstream) throw new ResourceNotFoundError(uri, `No server here has the resource ${shorten(uri, 200)}.`);
    const relayed = await ask(visit, upstream, { uri });
    if ("resultType" in relayed) return relayed;
    const { outcome } = relayed;
    if (outcome?.status === "error" && outcome.kind === "input") throw new ResourceNotFoundError(uri, outcome.message);
    // Whatever the server says, another principal may not be allowed to read it.
    return { ...toResult(successOf(visit, relayed), uri), cacheScope: "private" };
  });
}

function toResult(outcome: Success, uri: string): ReadResourceResult {
  const native = readNative(outcome) ?? {};
  const { ttlMs } = native;
  const contents: unknown = native.contents;
  if (Array.isArray(contents) && contents.every(isContents)) {
    const isLifetime = typeof ttlMs === "number" && Number.isSafeInteger(ttlMs) && ttlMs > 0;
    return { contents, ttlMs: isLifetime ? ttlMs : 0, ...metaOf(native) };
  }
  const { images = [], files = [] } = outcome;
  const blobs = [...images, ...files].map(({ mediaType, data }) => ({ uri, mimeType: mediaType, blob: data }));
  return { contents: [{ uri, text: outcomeText(outcome) }, ...blobs], ttlMs: 0 };
}

function isContents(value: unknown): value is ReadResourceResult["contents"][number] {
  return isSpecType.TextResourceContents(value) || isSpecType.BlobResourceContents(value);
}
