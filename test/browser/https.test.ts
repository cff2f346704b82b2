import { execFileSync } from "node:child_process";
import { hash, X509Certificate } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { createSandbox } from "../../src/sandbox/create.ts";
import { findChromium } from "../../src/tools/browser/executable.ts";
import { isFull } from "../support/mode.ts";
import { hasProgram } from "../support/programs.ts";
import { tempFolder } from "../support/runs.ts";
import { canBrowse, drive } from "./support.ts";

const SELF_SIGNED = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=shop -addext subjectAltName=IP:127.0.0.1";

async function secureSite() {
  const cwd = tempFolder();
  execFileSync("openssl", `${SELF_SIGNED} -keyout key -out cert`.split(" "), { cwd, stdio: "ignore" });
  const [key, cert] = ["key", "cert"].map((name) => readFileSync(join(cwd, name)));
  const hits = [];
  const server = createServer({ key, cert }, (request, response) => {
    hits.push(request.url);
    response.writeHead(200, { "content-type": "text/html" }).end("<h1>Secure</h1>");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const pin = hash("sha256", new X509Certificate(cert).publicKey.export({ type: "spki", format: "der" }), "base64");
  return { host: `127.0.0.1:${server.address().port}`, hits, pin };
}

describe.runIf(isFull && canBrowse && hasProgram("openssl", "apt-get install openssl"))("HTTPS", () => {
  test("a certificate that nobody vouches for is refused", async () => {
    const { host, hits } = await secureSite();
    const browser = await drive({ hosts: [host] });
    expect((await browser.do("navigate", { url: `https://${host}` })).text).toContain("certificate is not trusted");
    expect(hits).toEqual([]);
  });

  test("a page comes through the proxy's tunnel once its origin is approved", async () => {
    const { host, hits, pin } = await secureSite();
    // This test's Chromium trusts that one key.
    const folder = tempFolder();
    const real = findChromium({ sandbox: createSandbox({}) }, folder);
    const executable = join(folder, "chromium");
    writeFileSync(executable, `#!/bin/sh\nexec ${real} --ignore-certificate-errors-spki-list=${pin} "$@"\n`, {
      mode: 0o755,
    });
    const browser = await drive({ executable, readOnly: [folder] });
    expect((await browser.do("navigate", { url: `https://${host}` })).on).toMatchObject({ origin: `https://${host}` });
    expect(hits).toEqual([]);
    expect((await browser.approve()).text).toContain('heading "Secure"');
  });
});
