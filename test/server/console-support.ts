import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "../support/runs.ts";

export const SCRIPT = "console.log('console');\n".repeat(100);

/** A small build of the console, with a file beside it that is not part of it. */
export function writeBuild(parent = tempFolder()): string {
  const folder = join(parent, "console");
  mkdirSync(join(folder, "assets"), { recursive: true });
  writeFileSync(join(parent, "outside.txt"), "outside");
  writeFileSync(join(folder, "index.html"), "<title>Console</title>");
  writeFileSync(join(folder, "assets/index-1a2b.js"), SCRIPT);
  writeFileSync(join(folder, "assets/inter-3c4d.woff2"), "font");
  return folder;
}

export const codeIn = (link: string) => /\/console\/#\/sign-in\/([\da-f]{64})$/.exec(link)?.[1];

/** Signs in as a page would. `headers` are what it and its browser send from then on. */
export async function signIn(base: string, proof: object, more: Record<string, string> = {}) {
  const response = await fetch(`${base}/console/session`, {
    method: "POST",
    headers: { "content-type": "application/json", ...more },
    body: JSON.stringify(proof),
  });
  const body = await response.json();
  const setCookie = response.headers.get("set-cookie") ?? "";
  const headers = { authorization: `Bearer ${body.token}`, cookie: setCookie.split(";")[0] ?? "" };
  return { status: response.status, body, setCookie, headers };
}

export function followLink(link: string) {
  return signIn(link.split("/console/")[0] ?? "", { code: codeIn(link) });
}

export async function statusAt(url: string, headers: Record<string, string>): Promise<number> {
  return (await fetch(`${url}/v1/me`, { headers })).status;
}
