import { isUtf8 } from "node:buffer";
import { readFile, realpath, stat } from "node:fs/promises";
import { dirname, isAbsolute, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { codeOf } from "../../core/errors.ts";
import { plural } from "../../core/text.ts";
import { decodeText, encodingOf } from "../text-file.ts";
import { type Credentials, readBytes, send } from "./http.ts";

const MAX_BYTES = 50_000_000;
const MAX_FILES = 5000;
const FETCH_TIMEOUT_MS = 20_000;

/**
 * Reads the text of a spec, and of the files that it refers to. Those must be JSON or YAML in the spec's own folder,
 * so a spec can make us read no other file and fetch no other URL.
 */
export function specReader(root: URL, credentials: Credentials): (address: string) => Promise<string> {
  const signal = AbortSignal.timeout(FETCH_TIMEOUT_MS);
  let [files, room] = [0, MAX_BYTES];

  function spend(bytes: number): void {
    room -= bytes;
    if (room < 0) throw new Error(`the spec is over the limit of ${plural(MAX_BYTES, "byte")}`);
  }

  async function fromDisk(url: URL): Promise<Buffer> {
    const file = await realpath(url).catch((error: unknown) => {
      throw codeOf(error) === "ENOENT" ? new Error("there is no such file") : error;
    });
    if (url.href !== root.href) {
      const path = relative(await realpath(dirname(fileURLToPath(root))), file);
      if (isAbsolute(path) || !isSpecFile(path.split(sep))) throw new Error("it is a link that leads out of the spec");
    }
    const stats = await stat(file);
    if (!stats.isFile()) throw new Error("it is not a file");
    spend(stats.size);
    return readFile(file);
  }

  async function fromNetwork(url: URL): Promise<Buffer> {
    const headers = new Headers({ accept: "application/json, application/yaml, */*;q=0.5" });
    const response = await send({ method: "GET", url, headers }, credentials, signal);
    if (!response.ok) {
      await response.body?.cancel();
      const target = URL.parse(response.headers.get("location") ?? "", url.href)?.origin ?? url.origin;
      const redirect = target === url.origin ? "" : `, a redirect to ${target}; give the final URL as the \`spec\``;
      throw new Error(`the answer was HTTP ${response.status}${redirect}`);
    }
    const { bytes, isCut } = await readBytes(response, room);
    spend(isCut ? Infinity : bytes.length);
    return bytes;
  }

  return async (address) => {
    const url = new URL(address);
    if (url.href !== root.href && !isBeside(url, root)) {
      throw new Error("it is not a JSON or YAML file in the spec's own folder, so it is not read");
    }
    if (++files > MAX_FILES) throw new Error(`the spec is over the limit of ${plural(MAX_FILES, "file")}`);
    return decode(await (url.protocol === "file:" ? fromDisk(url) : fromNetwork(url)));
  };
}

function isBeside(url: URL, root: URL): boolean {
  const folder = new URL(".", root).href;
  return url.href.startsWith(folder) && isSpecFile(decodeURIComponent(url.href.slice(folder.length)).split(/[/\\]/));
}

function isSpecFile(steps: string[]): boolean {
  return !steps.some((step) => step.startsWith(".")) && /^[^?]*\.(json|ya?ml)$/i.test(steps.join("/"));
}

/** What is neither UTF-8 nor UTF-16 was saved by Windows. */
function decode(bytes: Buffer): string {
  const encoding = encodingOf(bytes);
  return decodeText(bytes, encoding === "utf-8" && !isUtf8(bytes) ? "windows-1252" : encoding);
}
