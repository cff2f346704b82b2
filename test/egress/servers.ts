import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import tls from "node:tls";
import { onTestFinished } from "vitest";
import { hasProgram } from "../support/programs.ts";
import { tempFolder } from "../support/runs.ts";

/** A loopback server that keeps what it was asked in `seen`. With a certificate, it speaks HTTPS. */
export async function serve(handle = (_request, response) => response.end("hello"), certificate) {
  const seen = [];
  const answer = async (request, response) => {
    const body = await text(request).catch(() => undefined);
    seen.push({ method: request.method, url: request.url, headers: request.headers, body });
    handle(request, response);
  };
  const listener = (request, response) => void answer(request, response);
  const server = certificate ? createSecureServer(certificate, listener) : createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  return { server, seen, port, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}` };
}

/** Resolves every name to loopback, and keeps the names in `asked`. */
export function loopbackResolver() {
  const asked = [];
  return Object.assign(async (host) => (asked.push(host), ["127.0.0.1"]), { asked });
}

export const canTestTls = () => "setDefaultCACertificates" in tls && hasProgram("openssl", "apt install openssl");

export function certificateFor(name, { trusted }) {
  const [key, cert] = ["key", "cert"].map((file) => join(tempFolder(), file));
  const options = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=${name}`;
  const files = ["-addext", `subjectAltName=DNS:${name}`, "-keyout", key, "-out", cert];
  execFileSync("openssl", [...options.split(" "), ...files], { stdio: "ignore" });
  const made = { key: readFileSync(key, "utf8"), cert: readFileSync(cert, "utf8") };
  if (trusted) {
    const before = tls.getCACertificates();
    tls.setDefaultCACertificates([made.cert]);
    onTestFinished(() => tls.setDefaultCACertificates(before));
  }
  return made;
}
