import { JSException, type JSValueHandle, MAX_STACK_SIZE, QuickJS, type QuickJSOptions } from "quickjs-wasi";
import { messageOf } from "../../core/errors.ts";
import type { Standing, Thrown } from "./guest.ts";
import { type Image, sealedSystem } from "./image.ts";
import { clip, Outbox } from "./outbox.ts";
import {
  type Delivery,
  type Ending,
  outOfTime,
  type Progress,
  type Runner,
  type Start,
  type Step,
} from "./protocol.ts";
import { SCRIPT_FILE, Source } from "./source.ts";

const STUCK = "The script awaits a promise that can never settle: no call or timer is pending.";

interface Script {
  vm: QuickJS;
  controls: JSValueHandle;
  source: Source;
  outbox: Outbox;
  limits: Start["limits"];
}

/** One script in a VM of its own, on the calling thread. Its steps alone decide what it does, unless it runs out of time. */
export class Machine implements Runner {
  readonly #image: Image;
  readonly #stopwatch: () => number;
  /** Rejections that nothing handles so far, by the promise's identity. */
  readonly #unhandled = new Map<number, { promise: JSValueHandle; reason: JSValueHandle }>();
  #script: Script | undefined;
  #now = 0;
  #deadline = Infinity;

  constructor(image: Image, stopwatch = () => performance.now()) {
    this.#image = image;
    this.#stopwatch = stopwatch;
  }

  async step(step: Step): Promise<Progress> {
    this.#now = step.now;
    if ("start" in step) this.#script = await this.#boot(step.start);
    const script = this.#script;
    if (!script) throw new Error("The script has not started.");
    const began = this.#stopwatch();
    this.#deadline = began + step.allowedMs;
    let ending: Ending | undefined;
    try {
      ending = "start" in step ? start(script, step.start) : deliver(script, step.delivery);
      script.vm.executePendingJobs();
      ending ??= this.#ending(script);
    } catch (error) {
      ending = aborted(script, error);
    }
    const overrun = this.#overrun(script);
    if (overrun) ending = { problem: `${overrun}.` };
    return { ...script.outbox.take(), spentMs: this.#stopwatch() - began, ending };
  }

  close(): void {
    this.#script?.vm.dispose();
  }

  async #boot({ code, limits }: Start): Promise<Script> {
    const { snapshot, modules, controls } = this.#image;
    const outbox = new Outbox(limits);
    const mustStop = () => this.#overrun({ outbox, limits }) !== undefined;
    const options: QuickJSOptions = {
      ...modules,
      ...sealedSystem(() => this.#now),
      memoryLimit: limits.memoryMb * 2 ** 20,
      maxStackSize: MAX_STACK_SIZE,
      // The engine's own interrupt is swallowed by a promise's executor. This unwinds the VM, which is not used again.
      interruptHandler() {
        if (mustStop()) throw new Error("interrupted");
        return false;
      },
      onUnhandledRejection: (promise, reason, isHandled) => this.#track(promise, reason, isHandled),
    };
    const vm = await QuickJS.restore(snapshot, options);
    const listen = (name: string, listener: (...values: JSValueHandle[]) => void) =>
      vm.registerHostCallback(name, (...values) => {
        listener(...values);
        return mustStop() ? vm.false : vm.true;
      });
    listen("print", (text) => outbox.print(text.toString()));
    listen("call", (id, tool, json) => outbox.call(id.toNumber(), tool.toString(), json.toString()));
    listen("setTimer", (id, ms) => outbox.setTimer(id.toNumber(), ms.toNumber()));
    return { vm, controls: vm.importHandle(controls), source: new Source(code), outbox, limits };
  }

  #track(promise: JSValueHandle, reason: JSValueHandle, isHandled: boolean): void {
    const kept = this.#unhandled.get(promise.identity);
    kept?.promise.dispose();
    kept?.reason.dispose();
    if (isHandled) this.#unhandled.delete(promise.identity);
    else this.#unhandled.set(promise.identity, { promise: promise.dup(), reason: reason.dup() });
  }

  #overrun({ outbox, limits }: Pick<Script, "outbox" | "limits">): string | undefined {
    return outbox.overrun ?? (this.#stopwatch() > this.#deadline ? outOfTime(limits) : undefined);
  }

  #ending(script: Script): Ending | undefined {
    const standing: Standing = JSON.parse(control(script, "standing"));
    if (standing.state === "waiting") return undefined;
    if (standing.state === "threw") return failure(script, standing.thrown);
    const ending: Ending =
      standing.state === "returned"
        ? { returned: standing.returned && clip(standing.returned), abandoned: standing.abandoned }
        : { problem: STUCK };
    const [stray] = this.#unhandled.values();
    if (!stray) return ending;
    const thrown: Thrown = JSON.parse(control(script, "describe", stray.reason));
    return {
      ...ending,
      ...failure(script, { ...thrown, message: `${thrown.message} (in a promise that nothing awaited)` }),
    };
  }
}

function start(script: Script, { seed }: Start): Ending | undefined {
  const compiled = script.source.compile();
  if ("problem" in compiled) return compiled;
  control(script, "seedRandom", ...seed);
  script.vm.evalCode(compiled.javascript, SCRIPT_FILE).consume((body) => control(script, "start", body));
}

function deliver(script: Script, delivery: Delivery): undefined {
  const failed = "error" in delivery;
  control(script, "deliver", delivery.id, failed ? JSON.stringify(delivery.error) : delivery.json, failed);
}

/** Calls one of the guest's controls, and frees what it made for the purpose. */
function control(
  { vm, controls }: Script,
  name: string,
  ...values: (string | number | boolean | JSValueHandle)[]
): string {
  const handles = values.map((value) => (typeof value === "object" ? value.dup() : vm.hostToHandle(value)));
  const result = controls.getProp(name).consume((method) => vm.callFunction(method, vm.undefined, ...handles));
  for (const handle of handles) handle.dispose();
  return result.consume((text) => text.toString());
}

/** For what a script cannot catch: a syntax error, the end of its memory, or a failure of the engine. */
function aborted(script: Script, error: unknown): Ending {
  if (!(error instanceof JSException)) return { problem: `The script broke its engine: ${messageOf(error)}.` };
  const message = `${error.name}: ${error.message}`;
  const outOfMemory = `The script passed its limit of ${script.limits.memoryMb} MB of memory.`;
  return failure(script, {
    message: message === "InternalError: out of memory" ? outOfMemory : message,
    stack: error.stack,
  });
}

function failure({ source }: Script, { message, stack, failedRequest }: Thrown): Ending {
  return { problem: source.locate(clip(message), stack), failedRequest };
}
