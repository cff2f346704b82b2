import { hash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { extname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { codeOf } from "../../core/errors.ts";

/** This module is as deep under `src` as under `dist`. */
export const BUILD_FOLDER = fileURLToPath(new URL("../../../dist/console", import.meta.url));
export const INDEX = "index.html";

const TEXT_TYPES = new Map([
  [".html", "text/html; charset=utf-8"],
  [".js", "text/javascript; charset=utf-8"],
  [".css", "text/css; charset=utf-8"],
  [".svg", "image/svg+xml"],
  [".json", "application/json"],
  [".txt", "text/plain; charset=utf-8"],
]);
/** These are compressed already. */
const BINARY_TYPES = new Map([
  [".woff2", "font/woff2"],
  [".png", "image/png"],
]);

export interface BuiltFile {
  type: string;
  /** Weak, since it stands for both encodings. */
  etag: string;
  bytes: Uint8Array<ArrayBuffer>;
  gzipped?: Uint8Array<ArrayBuffer>;
}

/** A build's files by their paths in it, so that no request's path reaches the disk. Nothing, if there is no build. */
export async function readBuild(folder: string): Promise<ReadonlyMap<string, BuiltFile> | undefined> {
  try {
    const entries = await readdir(folder, { recursive: true, withFileTypes: true });
    const paths = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
    const read = async (path: string) => [relative(folder, path).replaceAll(sep, "/"), await fileAt(path)] as const;
    const files = new Map(await Promise.all(paths.map(read)));
    return files.has(INDEX) ? files : undefined;
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

async function fileAt(path: string): Promise<BuiltFile> {
  const bytes = await readFile(path);
  const textType = TEXT_TYPES.get(extname(path));
  return {
    type: textType ?? BINARY_TYPES.get(extname(path)) ?? "application/octet-stream",
    etag: `W/"${hash("sha256", bytes, "base64url").slice(0, 22)}"`,
    bytes,
    ...(textType && { gzipped: await promisify(gzip)(bytes) }),
  };
}
