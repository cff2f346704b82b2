import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bytesIn } from "../harness/disk.ts";
import { CHECKOUT } from "../harness/folders.ts";
import type { Lab } from "../harness/lab.ts";
import { installedIn, npm } from "../harness/npm.ts";
import { figure, MB } from "../report/figures.ts";
import { judge, paragraphs, type Section, table } from "../report/section.ts";

const HEADER = ["Tarball MB", "Packages", "Installed MB, apparent", "Installed MB, as `du` counts"];

export async function measureInstall(lab: Lab): Promise<Section> {
  const [packed, project] = [lab.newFolder(), lab.newFolder()];
  // With its scripts, packing would build dist/ again.
  await npm(CHECKOUT, "pack", "--ignore-scripts", "--pack-destination", packed);
  const tarball = join(packed, ...readdirSync(packed));
  writeFileSync(join(project, "package.json"), JSON.stringify({ private: true }));
  await npm(project, "install", tarball);

  const { content, allocated } = bytesIn(join(project, "node_modules"));
  const data = { tarball: statSync(tarball).size, packages: installedIn(project).size, content, allocated };
  const row = [figure(data.tarball / MB), data.packages, figure(content / MB), figure(allocated / MB)];
  const within = (how: string, bytes: number) =>
    judge(`the default install is at most 110 MB, ${how}`, [bytes / MB], " MB", (size) => size <= 110);
  return {
    markdown: paragraphs("### Install", table(HEADER, [row])),
    targets: [within("apparent", content), within("as `du` counts", allocated)],
    failures: [],
    data,
  };
}
