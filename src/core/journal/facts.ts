import type { Json } from "../json.ts";
import type { Label } from "../labels.ts";
import type { Screenshot } from "../screenshot.ts";

/** Something that a tool puts on record while it works. */
export type Fact =
  /** The state of the workspace at `root`, as the hash of a git tree. */
  | { type: "checkpoint"; when: "before" | "after"; root: string; tree: string }
  /** The run works in a git worktree of its own. */
  | { type: "worktree"; path: string; base: string }
  /** A refusal counts toward `limits.denials`. */
  | { type: "egress"; host: string; port: number; allowed: boolean; reason?: string }
  /** A file that a command made, relative to the workspace. */
  | { type: "artifact"; path: string; bytes: number }
  /** What a check found. It holds only while the workspace still has that tree. */
  | { type: "evidence"; command: string; passed: boolean; root: string; tree: string }
  /** What a reversal had to leave as it is. */
  | { type: "leftover"; reason: string }
  /** What the call's result holds, beyond what its tool declares. */
  | { type: "labels"; labels: Label[] }
  /** The screen just before the call acted on it. */
  | { type: "screenshot"; screenshot: Screenshot }
  /** The approval of this call is also that of these later calls of its composite, each by its label and as its forecast gave it. */
  | { type: "covers"; calls: { label: string; cover: string }[] }
  /** Deferred tools that a search gave. */
  | { type: "found"; tools: string[] }
  /** A toolset's own note to its later self, in this process or another. */
  | { type: "state"; key: string; value: Json };

/** A fact, and the call that recorded it. */
export type RecordedFact<Type extends Fact["type"] = Fact["type"]> = Extract<Fact, { type: Type }> & { call: string };

/** The facts of one type in a tree, oldest first. */
export type FactReader = <Type extends Fact["type"]>(type: Type) => readonly Readonly<RecordedFact<Type>>[];
