// Joins the source's modules into a few files, since loading them one by one is most of a process's start. What the source
// loads on first use stays a file of its own. Dependencies are left out, except for the providers' SDKs: they are 50 MB
// installed, nearly all of it types, maps and second copies, so the package carries only the code that their clients need.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, posix, relative, resolve, sep } from "node:path";
import { build, type Plugin } from "vite";
import manifest from "../package.json" with { type: "json" };

/** Each runs as a thread or a process of its own, and shares no file with the rest. */
const PROGRAMS = ["sandbox/backends/sandbox-runtime-child", "tools/code/worker", "tools/web/markdown-worker"];
const EXPORTED = Object.values(manifest.exports).flatMap((target) =>
  typeof target === "string" ? [] : target.default.slice("./dist/".length, -".js".length),
);
const INSTALLED = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
const DIST = "__DIST__";

export async function bundle(): Promise<void> {
  const carried = new Set<string>();
  // A group takes in whatever its modules import.
  const library = { name: "library", test: (id: string) => resolve(id) === resolve("src/index.ts") };
  const passes = [
    { entries: [...EXPORTED, "cli/main"], codeSplitting: { groups: [library] } },
    ...PROGRAMS.map((program) => ({ entries: [program], codeSplitting: false })),
  ];
  for (const { entries, codeSplitting } of passes) {
    await build({
      configFile: false,
      logLevel: "warn",
      plugins: [keepPlaces(), notePackages(carried)],
      ssr: { noExternal: true },
      build: {
        ssr: true,
        outDir: "dist",
        emptyOutDir: false,
        target: "node22",
        rolldownOptions: {
          input: Object.fromEntries(entries.map((name) => [name, `src/${name}.ts`])),
          external: (id) => isBuiltin(id) || INSTALLED.some((name) => id === name || id.startsWith(`${name}/`)),
          output: {
            entryFileNames: "[name].js",
            chunkFileNames: "chunks/[name].js",
            comments: false,
            minifyInternalExports: false,
            codeSplitting,
          },
        },
      },
    });
  }
  writeFileSync("dist/licences.md", [...carried].toSorted().map(noticeOf).join("\n\n"));
}

/** Gives each module the URL that it would have if it were compiled alone, so that its relative paths hold. */
function keepPlaces(): Plugin {
  return {
    name: "keep-places",
    transform(code, id) {
      const path = relative("src", id).replaceAll(sep, "/").replace(/\.ts$/, ".js");
      if (path.startsWith("..")) return undefined;
      if (/import\.meta\.(dirname|filename)/.test(code)) this.error("Use import.meta.url, which the bundle keeps.");
      return code.replaceAll("import.meta.url", `new URL(/* @vite-ignore */ "${DIST}/${path}", import.meta.url).href`);
    },
    renderChunk: (code, { fileName }) => code.replaceAll(DIST, posix.relative(posix.dirname(fileName), ".") || "."),
  };
}

function notePackages(folders: Set<string>): Plugin {
  return {
    name: "note-packages",
    moduleParsed({ id }) {
      const folder = /^[^\0].*node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0];
      if (folder) folders.add(folder);
    },
  };
}

function noticeOf(folder: string): string {
  const read = (file: string) => readFileSync(join(folder, file), "utf8");
  const { name, version, license } = JSON.parse(read("package.json"));
  const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`# ${name} ${version} (${license})`, ...texts.map(read)].join("\n\n");
}
