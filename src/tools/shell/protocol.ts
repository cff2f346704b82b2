/**
 * How we talk to bash. Standard input carries a command and then a random marker, each ended by NUL. The marker is
 * read only after the command has ended, so no output can imitate it. Standard output carries what commands print, then
 * the marker. Standard error carries the reports, where a background job cannot write into the middle of one.
 */

/** One line, so that bash's errors count lines from the start of the command. */
const LOOP = [
  "exec 97>&2 2>/dev/null;",
  "while IFS= builtin read -rd '' __fl_text; do",
  "builtin export -n __fl_text;",
  // The inner loop catches a stray `break`. Each redirection is undone afterwards, and with it any `exec >file`.
  // With `builtin eval`, unlike `eval`, the `&&` leaves `set -e` at work within the command.
  'for __fl_once in 1; do builtin eval -- "$__fl_text" </dev/null 2>&1 >&2 97>&- && builtin :; done;',
  "__fl_status=$?; builtin set +euvx +o pipefail;",
  "IFS= builtin read -rd '' __fl_text;",
  'builtin printf %s "$__fl_text";',
  String.raw`{ builtin printf '%s\0' "$__fl_text" "$__fl_status" "$PWD"; builtin jobs -rl; builtin printf '\0'; } >&97;`,
  "done",
].join(" ");

/** Outlives the shell, to report its end. `cat` makes the output a real pipe: `/dev/stdout` cannot open a socket. */
const WATCHER = String.raw`{
  "$BASH" --noprofile --norc -c "$1" bash
  printf '\0ended %d\0' "$?" >&2
  IFS= read -rd '' marker && printf %s "$marker"
} | cat -u`;

export const ARGV = ["bash", "--noprofile", "--norc", "-c", WATCHER, "bash", LOOP] as const;

/** Nobody is at a terminal, so nothing may wait for one. */
export const ENVIRONMENT = {
  TERM: "dumb",
  NO_COLOR: "1",
  PAGER: "cat",
  GIT_PAGER: "cat",
  EDITOR: "true",
  VISUAL: "true",
  GIT_EDITOR: "true",
  GIT_TERMINAL_PROMPT: "0",
  DEBIAN_FRONTEND: "noninteractive",
  PIP_NO_INPUT: "1",
  // A look for a newer version would be refused, and would count against the run as a denial.
  PIP_DISABLE_PIP_VERSION_CHECK: "1",
  npm_config_update_notifier: "false",
  MPLBACKEND: "Agg",
  // Keeps Python's output in order with its errors, and shows it after a timeout.
  PYTHONUNBUFFERED: "1",
  // Python takes a cached module for current if an edit in the same second kept its size.
  PYTHONDONTWRITEBYTECODE: "1",
};

export type Job = { pid: number; command: string };

export interface Report {
  exitCode: number;
  folder: string;
  jobs: Job[];
}

export function request(command: string, marker: string): string {
  return `${command}\0${marker}\0`;
}

/** The report on the command with this marker, once all of it has come, and the text around it. */
export function readReport(reports: string, marker: string): { report: Report; around: string } | undefined {
  const start = reports.indexOf(`${marker}\0`);
  if (start < 0) return undefined;
  const [, status, folder = "", jobs = "", ...rest] = reports.slice(start).split("\0");
  if (rest.length === 0) return undefined;
  const report = { exitCode: Number(status), folder, jobs: readJobs(jobs) };
  return { report, around: reports.slice(0, start) + rest.join("\0") };
}

// oxlint-disable-next-line no-control-regex -- NUL is the separator
const END = /\0ended (\d+)\0/;

/** The shell's own exit status, if it has ended. */
export function readEnd(reports: string): number | undefined {
  const match = END.exec(reports);
  return match ? Number(match[1]) : undefined;
}

/** What the sandbox itself said between the reports. */
export function readRemarks(reports: string): string {
  return reports.replace(END, "").replaceAll("\0", "").trim();
}

/** Each job is `[1]+ PID Running COMMAND &`, with one more line for each later part of a pipeline. */
function readJobs(listing: string): Job[] {
  return listing.split(/^(?=\[\d+\][+ -] )/m).flatMap((entry) => {
    const [, pid, text] = /^\S+\s+(\d+) \S+\s+(.*)$/s.exec(entry) ?? [];
    if (text === undefined) return [];
    const line = text.replaceAll(/\n *\d+ +(?=\|)/g, " ").replaceAll(/\s+/g, " ");
    return [{ pid: Number(pid), command: line.replace(/ &( +\(wd: .*)? ?$/, "").slice(0, 200) }];
  });
}
