import type { CallState, RunState, TreeState, WaitState } from "../../core/journal/state.ts";

// A replay makes new ids, so a run, a call or a wait is known by its place in the tree.

const LOOK_UP = /\.(verify|reconcile\d+(-early)?|preview\d+|fingerprint-[a-z]+\d+)(?![\w-])/;

export function pathOfRun(run: RunState): string {
  return run.parent ? `${pathOfCall(run.parent)}>${run.parent.children.indexOf(run)}` : "run";
}

export function pathOfCall(call: CallState): string {
  if (call.undoes) return `${pathOfCall(call.undoes)}~`;
  if (call.parent) return pathOfCall(call.parent) + call.id.slice(call.parent.id.length);
  return `${pathOfRun(call.run)}/${call.run.calls.indexOf(call)}`;
}

/** Only a wait that a composite asked for has one. */
export function pathOfWait({ id, call }: WaitState): string | undefined {
  const index = call?.steps.findIndex((step) => step.id === id) ?? -1;
  return call && index >= 0 ? `${pathOfCall(call)}?${index}` : undefined;
}

/** A call that a tool's hook made to look something up. Hooks are not replayed; what they led to is. */
export function isLookUp(path: string): boolean {
  return LOOK_UP.test(path);
}

/** The text with a place for each id in it. */
export function withPaths(text: string, states: readonly TreeState[]): string {
  return text.replace(/\b(run|call)_[0-9a-z]+/g, (id) => {
    for (const { runs, calls } of states) {
      const [run, call] = [runs.get(id), calls.get(id)];
      if (run) return pathOfRun(run);
      if (call) return pathOfCall(call);
    }
    return id;
  });
}
