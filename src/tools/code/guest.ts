// `guest` runs inside QuickJS, from its own source text. It may use its parameters and the language's globals, and nothing else.

/** All that a script can do to the world. Each says whether the script may go on. */
export interface Host {
  print(text: string): boolean;
  call(id: number, tool: string, json: string): boolean;
  setTimer(id: number, ms: number): boolean;
}

export interface Thrown {
  message: string;
  stack?: string;
  failedRequest?: number;
}

export type Standing =
  | { state: "waiting" | "stuck" }
  | { state: "returned"; returned?: string; abandoned: string[] }
  | { state: "threw"; thrown: Thrown };

/** Sets up a script's globals, and gives the host its controls. The script itself cannot reach those or `host`. */
export function guest(host: Host, show: (value: unknown) => string) {
  interface Pending {
    tool?: string;
    settle(json: string, failed: boolean): void;
  }
  const { parse, stringify } = JSON;
  const pending = new Map<number, Pending>();
  const failures = new Map<unknown, number>();
  let requests = 0;
  /** Requests up to this one were made before a race ended. They may be its losers, and are not waited for. */
  let racedUpTo = 0;
  let outcome: { returned?: string } | { thrown: Thrown } | undefined;

  /** The engine looks for an interrupt, which a script cannot catch, only once in some thousands of operations. */
  function goOnIf(isAllowed: boolean): void {
    if (!isAllowed) for (;;);
  }

  function forgotAwait(what: string): never {
    throw new TypeError(`${what}. Put \`await\` before the call.`);
  }

  /** Reading a field of a call's promise would give `undefined`, which could end up in a write. */
  const callPrototype: object = new Proxy(Object.create(Promise.prototype), {
    get: (target, key, receiver) =>
      typeof key === "string" && key !== "toJSON" && !(key in target)
        ? forgotAwait(`A call gives a promise, which has no \`${key}\``)
        : Reflect.get(target, key, receiver),
  });

  function exactly(key: string, value: unknown): unknown {
    const place = key ? `\`${key}\` in the input` : "The input";
    if (value instanceof Promise) forgotAwait(`${place} is a promise`);
    const isLossy = value instanceof Map || value instanceof Set || ["function", "symbol"].includes(typeof value);
    if (isLossy || (typeof value === "number" && !Number.isFinite(value))) {
      throw new TypeError(`${place} is not plain JSON: ${show(value).slice(0, 100)}`);
    }
    return value;
  }

  function call(tool: string, input: unknown = {}): Promise<unknown> {
    // Made now, so that its stack names the line of the call.
    const error = new Error();
    const promise = new Promise((resolve, reject) => {
      const json = stringify(input, exactly);
      const id = ++requests;
      const settle = (result: string, failed: boolean) => {
        if (!failed) return resolve(parse(result));
        failures.set(error, id);
        reject(Object.assign(error, { name: "CallError", tool }, parse(result)));
      };
      pending.set(id, { tool, settle });
      goOnIf(host.call(id, tool, json));
    });
    return Object.setPrototypeOf(promise, callPrototype);
  }

  const print = (...values: unknown[]) => goOnIf(host.print(values.map((value) => show(value)).join(" ")));
  Object.assign(globalThis, {
    tools: new Proxy(Object.create(null), {
      get: (_, name) =>
        typeof name === "string" && name !== "then" && name !== "toJSON"
          ? (input: unknown) => call(name, input)
          : undefined,
      ownKeys() {
        throw new TypeError("`tools` cannot be listed. Use the declared ones, or `tools.search_tools({ query })`.");
      },
    }),
    console: Object.fromEntries(["log", "info", "warn", "error", "debug", "dir", "table"].map((name) => [name, print])),
    setTimeout(callback: (...values: unknown[]) => void, ms: unknown, ...values: unknown[]): number {
      const id = ++requests;
      pending.set(id, { settle: () => void Promise.resolve().then(() => callback(...values)) });
      goOnIf(host.setTimer(id, Number(ms)));
      return id;
    },
    clearTimeout(id: number): void {
      if (pending.get(id)?.tool === undefined) pending.delete(id);
    },
  });
  for (const name of ["race", "any"] as const) {
    const race: (racers: unknown[]) => Promise<unknown> = Promise[name].bind(Promise);
    Reflect.set(Promise, name, (racers: unknown[]) => race(racers).finally(() => (racedUpTo = requests)));
  }

  function describe(error: unknown): Thrown {
    if (!(error instanceof Error)) return { message: `The script threw ${show(error)}` };
    return {
      message: show(error),
      stack: typeof error.stack === "string" ? error.stack : "",
      failedRequest: failures.get(error),
    };
  }

  function standing(): Standing {
    if (outcome && "thrown" in outcome) return { state: "threw", ...outcome };
    if (!outcome) return { state: pending.size > 0 ? "waiting" : "stuck" };
    for (const id of pending.keys()) if (id > racedUpTo) return { state: "waiting" };
    return { state: "returned", ...outcome, abandoned: [...pending.values()].flatMap(({ tool }) => tool ?? []) };
  }

  return {
    start(script: () => Promise<unknown>): void {
      script()
        .then((value) => (outcome = { returned: value === undefined ? undefined : show(value) }))
        .catch((error: unknown) => (outcome = { thrown: describe(error) }));
    },
    deliver(id: number, json: string, failed: boolean): void {
      const request = pending.get(id);
      pending.delete(id);
      request?.settle(json, failed);
    },
    standing: () => stringify(standing()),
    describe: (error: unknown) => stringify(describe(error)),
  };
}
