import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Model, type ModelChunk, ModelError, type ModelReply, type ModelRequest } from "../../../core/model.ts";
import { type Agent, agent } from "../../../runtime/agents/agent.ts";
import { createRuntime } from "../../../runtime/create.ts";
import type { Runtime } from "../../../runtime/runtime.ts";
import type { FakeOptions, FakeProvider, FakeScript } from "../../fakes/index.ts";

/** An adapter, and a strict fake of the API that it speaks. */
export interface ModelSubject {
  name: string;
  start(script: FakeScript, options?: FakeOptions): Promise<FakeProvider>;
  /** Called again after each restart. */
  load(fake: FakeProvider): Promise<Model>;
}

export type Requirements = Record<string, (scene: Scene) => Promise<void>>;

export interface Served {
  fake: FakeProvider;
  load: () => Promise<Model>;
}

export const HELLO: ModelRequest = {
  instructions: "Be brief.",
  messages: [{ role: "user", text: "Hello" }],
  tools: [],
};

/** The servers and the journal of one case. No case may leave a refused request behind. */
export class Scene {
  readonly #subject: ModelSubject;
  readonly #fakes: FakeProvider[] = [];
  readonly #folder = mkdtempSync(join(tmpdir(), "fairlead-contract-"));

  constructor(subject: ModelSubject) {
    this.#subject = subject;
  }

  async serve(script: FakeScript, options: FakeOptions = {}, subject = this.#subject): Promise<Served> {
    const fake = await subject.start(script, options);
    this.#fakes.push(fake);
    return { fake, load: () => subject.load(fake) };
  }

  /** Stands for one life of a process: a new adapter and a new runtime, on the same journal, whose agent is `a`. */
  async live<T>({ load }: Served, parts: Partial<Agent>, act: (runtime: Runtime) => Promise<T>): Promise<T> {
    const defaults = {
      name: "a",
      model: await load(),
      policy: { default: "allow" },
      retry: { initialDelayMs: 1 },
    } as const;
    const agents = [agent({ ...defaults, ...parts })];
    const runtime = await createRuntime({ store: join(this.#folder, "journal.db"), env: {}, agents });
    return act(runtime).finally(() => runtime.close());
  }

  async close(): Promise<void> {
    await Promise.all(this.#fakes.map((fake) => fake.close()));
    rmSync(this.#folder, { recursive: true, force: true });
    assert.deepEqual(
      this.#fakes.flatMap(({ refusals }) => refusals),
      [],
    );
  }
}

export async function ask({ load }: Served, request = HELLO): Promise<ModelReply & { chunks: ModelChunk[] }> {
  const chunks: ModelChunk[] = [];
  for await (const chunk of (await load()).stream(request, new AbortController().signal)) chunks.push(chunk);
  const last = chunks.pop();
  assert.equal(last?.type, "reply");
  return { ...last.reply, chunks };
}

export async function failureOf(served: Served, request = HELLO): Promise<ModelError> {
  const outcome = await ask(served, request).catch((error: unknown) => error);
  assert.ok(outcome instanceof ModelError, "The request must fail with a ModelError.");
  return outcome;
}
