import { execFileSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { mkdir, mkdtemp, rename, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { messageOf } from "../../src/core/errors.ts";
import { cacheFolder } from "./cache.ts";
import { findProgram } from "./programs.ts";
import { convertSmolLm2, SMOLLM2_FILES } from "./smollm2.ts";

export interface Weights {
  file: string;
  /** A chat template to use in place of the file's own. */
  template?: string;
}

interface Candidate extends Weights {
  /** Leaves the model in `scratch`, and gives its path. */
  make(scratch: string): Promise<string>;
}

class UnavailableError extends Error {}

const folder = join(cacheFolder, "test-models");

/** In order of preference. Each is fetched from its makers. */
const CANDIDATES: Candidate[] = [
  {
    file: join(folder, "Qwen3-0.6B-Q8_0.gguf"),
    make: (scratch) => download("Qwen/Qwen3-0.6B-GGUF", "Qwen3-0.6B-Q8_0.gguf", scratch),
  },
  {
    // The smaller sizes of SmolLM2 were not trained to call tools.
    file: join(folder, "SmolLM2-1.7B-Instruct-Q4_0.gguf"),
    template: join(import.meta.dirname, "smollm2.jinja"),
    async make(scratch) {
      const quantize = findProgram("llama-quantize");
      for (const name of SMOLLM2_FILES) await download("HuggingFaceTB/SmolLM2-1.7B-Instruct", name, scratch);
      console.log("Converting it to GGUF");
      const [full, small] = [join(scratch, "full.gguf"), join(scratch, "small.gguf")];
      await convertSmolLm2(scratch, full);
      execFileSync(quantize, [full, small, "Q4_0"], { stdio: "pipe" });
      return small;
    },
  },
];

/** The file that FAIRLEAD_TEST_MODEL names, else a model in the cache, else the first that can be downloaded. */
export async function findWeights(): Promise<Weights> {
  const named = process.env.FAIRLEAD_TEST_MODEL;
  if (named) {
    const file = resolve(process.env.INIT_CWD ?? "", named);
    if (!existsSync(file)) throw new Error(`FAIRLEAD_TEST_MODEL must name a GGUF file, and there is no ${file}.`);
    return CANDIDATES.find((candidate) => candidate.file === file) ?? { file };
  }
  const cached = CANDIDATES.find(({ file }) => existsSync(file));
  if (cached) return cached;
  for (const candidate of CANDIDATES) if (await obtain(candidate)) return candidate;
  throw new Error("No model could be downloaded. Set FAIRLEAD_TEST_MODEL to a GGUF file of one that can call tools.");
}

/** A file appears in the cache whole or not at all. */
async function obtain(candidate: Candidate): Promise<boolean> {
  await mkdir(folder, { recursive: true });
  const scratch = await mkdtemp(join(folder, "partial-"));
  const removeScratch = () => rmSync(scratch, { recursive: true, force: true });
  process.once("exit", removeScratch);
  try {
    await rename(await candidate.make(scratch), candidate.file);
    return true;
  } catch (error) {
    if (!(error instanceof UnavailableError)) throw error;
    console.log(error.message);
    return false;
  } finally {
    removeScratch();
  }
}

async function download(repository: string, name: string, scratch: string): Promise<string> {
  const url = `${process.env.HF_ENDPOINT || "https://huggingface.co"}/${repository}/resolve/main/${name}`;
  console.log(`Downloading ${url}`);
  const response = await fetch(url).catch((error: Error) => {
    throw new UnavailableError(`It cannot be reached: ${messageOf(error.cause ?? error)}`);
  });
  if (!response.ok || !response.body) throw new UnavailableError(`It is not available: status ${response.status}.`);
  const path = join(scratch, name);
  await writeFile(path, response.body);
  return path;
}
