import { hash, randomUUID } from "node:crypto";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { digest } from "../../../core/json.ts";

const CHECKSUM_BYTES = 32;

/** One model's vectors on disk, a file for each text. Processes may share it. A damaged file counts as absent. */
export class VectorCache {
  readonly #folder: string;

  constructor(cacheDir: string, model: unknown) {
    this.#folder = join(cacheDir, digest(model).slice(0, 16));
  }

  async get(text: string): Promise<Float32Array | undefined> {
    const file = await readFile(this.#pathOf(text)).catch(() => {});
    const bytes = file?.subarray(CHECKSUM_BYTES);
    if (!bytes || !file?.subarray(0, CHECKSUM_BYTES).equals(hash("sha256", bytes, "buffer"))) return undefined;
    return new Float32Array(Uint8Array.from(bytes).buffer);
  }

  async set(text: string, vector: Float32Array): Promise<void> {
    const bytes = Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength);
    const temporary = join(this.#folder, `${randomUUID()}.tmp`);
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    await writeFile(temporary, Buffer.concat([hash("sha256", bytes, "buffer"), bytes]));
    await rename(temporary, this.#pathOf(text));
  }

  #pathOf(text: string): string {
    return join(this.#folder, hash("sha256", text));
  }
}
