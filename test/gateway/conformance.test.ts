import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { inRepository } from "../cli/project.ts";
import { createExhibit } from "../fixtures/servers/exhibit.ts";
import { gatewayTo, upstream } from "./passthrough-support.ts";

const KIT = inRepository("node_modules/@modelcontextprotocol/conformance/dist/index.js");
/** The kit's other unscored scenarios need a server whose own tools start tasks. */
const UNSCORED = ["json-schema-2020-12", "http-header-validation", "http-custom-header-server-validation"];

/** The kit cannot send a credential. This adds one, and leaves every other header as it is, Host and Origin included. */
async function withAuthorization(target: string, token: string) {
  const forwarder = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${token}` };
    const forwarded = request(target, { method: incoming.method, headers }, (response) => {
      outgoing.writeHead(response.statusCode!, response.headers).flushHeaders();
      response.pipe(outgoing);
    });
    outgoing.on("close", () => outgoing.writableFinished || forwarded.destroy());
    incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
  });
  await once(forwarder.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => forwarder.close().closeAllConnections());
  return `http://127.0.0.1:${(forwarder.address() as AddressInfo).port}/mcp`;
}

test("the official server conformance scenarios pass through the gateway", { timeout: 240_000 }, async () => {
  const { url, key } = await gatewayTo({ exhibit: await upstream(createExhibit) });
  const front = await withAuthorization(`${url}/mcp/exhibit`, await key("kit"));
  const kit = spawn(process.execPath, [KIT, "server", "--url", front, "--requirements", "2026-07-28"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  onTestFinished(() => void kit.kill());
  const [output, [code]] = await Promise.all([text(kit.stdout), once(kit, "close")]);
  const summary = output.slice(output.indexOf("=== SUMMARY ==="));
  if (process.env.SHOW_CONFORMANCE) console.log(summary);

  const [all, unscored = ""] = summary.split("Not scored");
  const passedIn = (part: string) => part.match(/✓ /g)?.length ?? 0;
  expect(code, summary).toBe(0);
  expect(passedIn(all) - passedIn(unscored), summary).toBe(37);
  for (const name of UNSCORED) expect(summary).toContain(`✓ ${name}:`);
});
