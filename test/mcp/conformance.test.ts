import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { messageOf } from "../../src/core/errors.ts";
import { inRepository } from "../cli/project.ts";
import { serve } from "../fixtures/oauth/serve.ts";
import { isFull } from "../support/mode.ts";
import { tempFolder } from "../support/runs.ts";
import { type Scenario, useServer } from "./conformance/user.ts";

const KIT = inRepository("node_modules/@modelcontextprotocol/conformance/dist/index.js");

/** The kit would pass a client that merely crashed in these, so each must stop for its own reason. No other may stop. */
const REFUSALS = {
  "http-custom-headers": /Not run: invalid arguments for `s__test_custom_headers_null`: `verbose`/,
  "json-schema-ref-no-deref": /Method not found/,
  "auth/resource-mismatch": /asks for a token meant for/,
  "auth/scope-retry-limit": /needs the scope mcp:admin/,
  "auth/iss-supported-missing": /Issuer mismatch in authorization response/,
  "auth/iss-wrong-issuer": /Issuer mismatch in authorization response/,
  "auth/iss-unexpected": /Issuer mismatch in authorization response/,
  "auth/iss-normalized": /Issuer mismatch in authorization response/,
  "auth/metadata-issuer-mismatch": /Issuer mismatch in authorization server metadata/,
};
const UNSCORED = ["auth/client-credentials-jwt", "auth/client-credentials-basic", "json-schema-2020-12-preservation"];
/** Extensions that Fairlead does not have. The kit runs them, and does not score them. */
const UNSUPPORTED = /^auth\/(dpop|enterprise-managed|wif)/;

const REVISIONS = isFull ? ["2026-07-28", "2025-11-25"] : ["2026-07-28"];

test.for(REVISIONS)("the official client conformance scenarios for %s", { timeout: 240_000 }, async (revision) => {
  const folder = tempFolder();
  const stopped: Record<string, string> = {};
  const driver = await serve(async (request) => {
    const scenario = (await request.json()) as Scenario;
    if (UNSUPPORTED.test(scenario.name)) return new Response("not supported", { status: 501 });
    try {
      await useServer(scenario, mkdtempSync(join(folder, "user-")));
      return new Response();
    } catch (error) {
      stopped[scenario.name] = messageOf(error);
      return new Response(messageOf(error), { status: 500 });
    }
  });
  const flags = {
    "--command": `"${process.execPath}" relay.ts ${driver}`,
    "--requirements": revision,
    "--expected-failures": "expected-failures.yml",
    "--timeout": "200000",
  };
  const kit = spawn(process.execPath, [KIT, "client", "--verbose", ...Object.entries(flags).flat()], {
    cwd: inRepository("test/mcp/conformance"),
    stdio: ["ignore", "pipe", "ignore"],
  });
  onTestFinished(() => void kit.kill());
  const [output, [code]] = await Promise.all([text(kit.stdout), once(kit, "close")]);
  const summary = output.slice(output.indexOf("=== SUITE SUMMARY ==="));
  if (process.env.SHOW_CONFORMANCE) console.log(summary, stopped);

  expect(code, summary).toBe(0);
  for (const name of UNSCORED) expect(summary).toContain(`✓ ${name}:`);
  const refusals = Object.entries(REFUSALS).filter(([name]) => summary.includes(` ${name}:`));
  expect(stopped).toEqual(Object.fromEntries(refusals.map(([name, reason]) => [name, expect.stringMatching(reason)])));
});
