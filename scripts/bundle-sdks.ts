// The providers' SDKs are 50 MB installed, nearly all of it types, maps and second copies. The package carries only the
// code that their clients need, in place of the two modules that re-export them.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, type Plugin } from "vite";

const FOLDER = "dist/models/sdks";

export async function bundleSdks(): Promise<void> {
  const packages = new Set<string>();
  for (const name of ["openai", "anthropic"]) {
    await build({
      configFile: false,
      logLevel: "warn",
      plugins: [notePackages(packages)],
      // A process must have one copy of the OpenTelemetry API.
      ssr: { noExternal: true, external: ["@opentelemetry/api"] },
      build: {
        ssr: `src/models/sdks/${name}.ts`,
        outDir: FOLDER,
        emptyOutDir: false,
        rolldownOptions: { output: { entryFileNames: `${name}.js`, codeSplitting: false, comments: false } },
      },
    });
    rmSync(join(FOLDER, `${name}.d.ts`));
  }
  writeFileSync(join(FOLDER, "LICENSES"), [...packages].toSorted().map(noticeOf).join("\n\n"));
}

function notePackages(folders: Set<string>): Plugin {
  return {
    name: "note-packages",
    moduleParsed({ id }) {
      const folder = /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0];
      if (folder && !folder.startsWith("\0")) folders.add(folder);
    },
  };
}

function noticeOf(folder: string): string {
  const read = (file: string) => readFileSync(join(folder, file), "utf8");
  const { name, version, license } = JSON.parse(read("package.json"));
  const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`# ${name} ${version} (${license})`, ...texts.map(read)].join("\n\n");
}
