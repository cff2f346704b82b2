import { join, relative, sep } from "node:path";
import picomatch from "picomatch";
import type { Label, Labels } from "../../core/labels.ts";
import { isWithin } from "../../sandbox/boundary.ts";
import { parentsOf, realOf } from "../../sandbox/paths.ts";
import { KINDS, type MarkedPaths } from "./marked-options.ts";

/** The workspace's paths that the user has marked private or untrusted. */
export class Marked {
  readonly labels: Labels;
  readonly #root: string;
  readonly #marks: { label: Label; path: string; matches: (path: string) => boolean }[];

  constructor(root: string, paths: MarkedPaths = {}) {
    this.#root = root;
    this.#marks = KINDS.flatMap((kind) =>
      (paths[kind] ?? []).map((written) => {
        const path = written.replace(/^\.\//, "").replace(/\/+$/, "") || ".";
        const isAnywhere = !written.replace(/\/+$/, "").includes("/");
        const globs = [path, path.replace(/[()[\]{}!+@]/g, "\\$&")].map((glob) => (isAnywhere ? `**/${glob}` : glob));
        const matches = picomatch(globs, { dot: true, nocase: true, nonegate: true });
        return { label: { kind, source: written }, path, matches };
      }),
    );
    this.labels = this.#marks.map(({ label }) => label);
  }

  /** Gives the labels of an absolute path. A marked link marks what it leads to now. */
  reader(): (path: string) => Labels {
    const marks = this.#marks.map((mark) => ({ ...mark, real: realOf(join(this.#root, mark.path)) }));
    return (path) => {
      const name = relative(this.#root, path).replaceAll(sep, "/");
      const names = [...parentsOf(name), name];
      return marks
        .filter(({ real, matches }) => isWithin(real, path) || names.some((each) => matches(each)))
        .map(({ label }) => label);
    };
  }
}
