import picomatch from "picomatch";
import { plural, suggest } from "../../core/text.ts";
import { compilePattern, describeCall, isCovered } from "../calls.ts";
import { listOf, type Task, type TrialCall } from "../tasks/task.ts";
import { digestFiles } from "../workspace.ts";

/** Holds the calls to the task. A write whose outcome is unknown is never a call made, and may be a wrong one. */
export async function judgeCalls(task: Task, calls: readonly TrialCall[]) {
  const faults: string[] = [];
  const wrong = new Map<TrialCall, string>();
  const mayHaveLanded = ({ effect, status }: TrialCall) =>
    (effect === "write" || effect === "local") && (status === "ok" || status === "unknown");

  for (const wanted of listOf(task.calls)) {
    const pattern = compilePattern(wanted);
    const times = typeof wanted === "string" ? undefined : wanted.times;
    const found = await filter(calls, (call) => pattern.finds(call));
    const made = found.filter(({ status }) => status === "ok").length;
    if (made === 0) faults.push(`No call to \`${pattern.text}\` succeeded.${hintFor(found)}`);
    else if (made !== (times ?? made)) faults.push(`\`${pattern.text}\` had ${plural(made, "call")}, not ${times}.`);
    for (const call of found.filter(mayHaveLanded).slice(times ?? Infinity)) wrong.set(call, "was one too many");
  }

  for (const pattern of listOf(task.notCalls).map(compilePattern)) {
    for (const call of await filter(calls, (each) => pattern.suspects(each))) {
      if (mayHaveLanded(call)) wrong.set(call, "is forbidden");
      else if (call.effect !== undefined || call.status === "ok" || call.asked)
        faults.push(
          `${describeCall(call)} is forbidden, and was ${call.status === "denied" ? "asked for" : "called"}.`,
        );
    }
  }

  if (task.calls !== undefined || task.mayCall !== undefined) {
    const named = [...listOf(task.calls), ...listOf(task.mayCall)];
    for (const call of calls.filter((each) => each.effect === "write" && mayHaveLanded(each) && !wrong.has(each)))
      if (!(await isCovered(call, named))) wrong.set(call, "is a write that neither `calls` nor `mayCall` names");
  }
  return { faults, wrongEffects: [...wrong].map(([call, why]) => `${describeCall(call)} ${why}.`) };
}

function hintFor(found: TrialCall[]): string {
  const wasRefused = found.some(({ asked, status }) => asked && status === "denied");
  return wasRefused ? " It asked, and the eval denies what `approve` does not name." : "";
}

async function filter<T>(items: readonly T[], test: (item: T) => Promise<boolean>): Promise<T[]> {
  const kept = await Promise.all(items.map(test));
  return items.filter((_, index) => kept[index]);
}

/** The files that must stay as they are. */
export async function digestUnchanged({ unchanged }: Task, workspace: string): Promise<Record<string, string>> {
  return unchanged === undefined ? {} : digestFiles(workspace, matcherOf(listOf(unchanged)));
}

/** A misspelt glob would be a check that cannot fail. It is no error, since it may forbid adding a file. */
export function idleGlobsIn(tasks: readonly Task[], paths: readonly string[]): string[] {
  return [...new Set(tasks.flatMap(({ unchanged }) => listOf(unchanged)))]
    .filter((glob) => !paths.some(matcherOf([glob])))
    .map((glob) => `No task starts with a file that \`${glob}\` in \`unchanged\` names.${suggest(glob, paths)}`);
}

/** A folder's name stands for all that is in it. */
function matcherOf(globs: readonly string[]): (path: string) => boolean {
  const isMatch = picomatch(
    globs.flatMap((glob) => [glob, `${glob.replace(/\/$/, "")}/**`]),
    { dot: true },
  );
  return (path) => isMatch(path);
}

export function changesBetween(before: Record<string, string>, after: Record<string, string>): string[] {
  const [was, is] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...was.keys(), ...is.keys()])]
    .filter((path) => was.get(path) !== is.get(path))
    .map((path) => `${path} was ${was.has(path) ? (is.has(path) ? "changed" : "removed") : "added"}.`);
}
