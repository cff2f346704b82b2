import { readFile } from "node:fs/promises";
import { Intrinsics, QuickJS, type QuickJSOptions, type Snapshot } from "quickjs-wasi";
import { addSearchParams, seedRandom, showValue } from "./guest-library.ts";
import { guest, type Host } from "./guest.ts";

declare const WebAssembly: { compile(bytes: Uint8Array): Promise<QuickJSOptions["wasm"]> };

const EXTENSIONS = ["url", "encoding", "structured-clone"];
const HOST_FUNCTIONS: (keyof Host)[] = ["print", "call", "setTimer"];

/** QuickJS with the guest's globals set up and no script run. Each script starts from a copy. */
export interface Image {
  modules: Pick<QuickJSOptions, "wasm" | "extensions">;
  snapshot: Snapshot;
  /** The token of the guest's controls. */
  controls: number;
}

let image: Promise<Image> | undefined;

export function loadImage(): Promise<Image> {
  return (image ??= build());
}

/** The system as a VM sees it: this clock, no entropy, and no standard streams. */
export function sealedSystem(now: () => number): Pick<QuickJSOptions, "wasi" | "timezoneOffset"> {
  const BAD_DESCRIPTOR = 8;
  return {
    timezoneOffset: 0,
    wasi: (memory: { buffer: ArrayBuffer }) => ({
      clock_time_get(_clock: number, _precision: bigint, result: number) {
        new DataView(memory.buffer).setBigUint64(result, BigInt(Math.floor(now())) * 1_000_000n, true);
        return 0;
      },
      random_get: () => 0,
      fd_write: () => BAD_DESCRIPTOR,
    }),
  };
}

async function build(): Promise<Image> {
  const compile = async (file: string) =>
    WebAssembly.compile(await readFile(new URL(import.meta.resolve(`quickjs-wasi/${file}`))));
  const modules = {
    wasm: await compile("quickjs.wasm"),
    extensions: await Promise.all(EXTENSIONS.map(async (name) => ({ name, wasm: await compile(`${name}.so`) }))),
  };
  // Weak references would show a script when the collector runs.
  const intrinsics = Intrinsics.ALL & ~Intrinsics.WEAK_REF;
  const vm = await QuickJS.create({ ...modules, ...sealedSystem(() => 0), intrinsics });
  const host = vm.newObject();
  for (const name of HOST_FUNCTIONS)
    host.setProp(
      name,
      vm.newFunction(name, () => vm.undefined),
    );
  const evaluate = (code: { toString(): string }) => vm.evalCode(`"use strict"; (${code.toString()})`, "guest");
  const controls = vm.callFunction(evaluate(guest), vm.undefined, host, evaluate(showValue));
  controls.setProp("seedRandom", evaluate(seedRandom));
  vm.callFunction(evaluate(addSearchParams), vm.undefined);
  const built = { modules, controls: vm.exportHandle(controls), snapshot: vm.snapshot() };
  vm.dispose();
  return built;
}
