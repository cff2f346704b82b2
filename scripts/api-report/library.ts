import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { basename, join } from "node:path";
import { Extractor, ExtractorConfig } from "@microsoft/api-extractor";
import manifest from "../../package.json" with { type: "json" };

const ROOT = join(import.meta.dirname, "../..");
/** The extractor takes whatever is under `node_modules` for another package. */
const WORK = join(ROOT, "dist/.api");

/** Each entry point's exports, and every type that they reach, without comments. */
export function libraryReport(): string {
  mkdirSync(WORK, { recursive: true });
  try {
    const flags = ["--emitDeclarationOnly", "--outDir", join(WORK, "dist")];
    execFileSync("tsc", flags, { stdio: "inherit", cwd: ROOT, shell: process.platform === "win32" });
    const lines = extract()
      .split("\n")
      .filter((line) => line.trim() !== "" && !/^(\s*\/\/|[#>`])/.test(line));
    lines.forEach(checkImport);
    return `${lines.join("\n")}\n`;
  } finally {
    rmSync(WORK, { recursive: true, force: true });
  }
}

function extract(): string {
  // One entry for all, so that a type which several reach is recorded once.
  const entry = join(WORK, "all.d.ts");
  const namespaces = Object.entries(manifest.exports).flatMap(([path, target]) => {
    const name = path === "." ? "fairlead" : `fairlead_${basename(path)}`;
    return typeof target === "string" ? [] : `export * as ${name} from "${target.default}";`;
  });
  writeFileSync(entry, namespaces.join("\n"));
  const compilerOptions = { module: "nodenext", lib: ["esnext"], types: ["node"], strict: true, skipLibCheck: true };
  const config = ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: join(ROOT, "package.json"),
    configObject: {
      projectFolder: ROOT,
      mainEntryPointFilePath: entry,
      newlineKind: "lf",
      compiler: { overrideTsconfig: { compilerOptions, files: [entry] } },
      apiReport: { enabled: true, reportFolder: WORK, reportTempFolder: WORK, includeForgottenExports: true },
    },
  });
  Extractor.invoke(config, { localBuild: true, messageCallback: (message) => (message.handled = true) });
  return readFileSync(join(WORK, `${manifest.name}.api.md`), "utf8");
}

/** A type from a package that a user may lack would be `any` for them. */
function checkImport(line: string): void {
  const from = /^import .* from '(.+)';$/.exec(line)?.[1];
  if (from === undefined || isBuiltin(from)) return;
  if (!Object.keys(manifest.dependencies).some((name) => from === name || from.startsWith(`${name}/`)))
    throw new Error(`A public type comes from ${from}, which is not among the package's dependencies.`);
}
