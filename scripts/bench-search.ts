// node scripts/bench-search.ts [LOCAL_EMBEDDING_MODEL]. Needs the labelled sets in ../shared/data/tool-search.
import type { LintedTool } from "../src/tools/lint/finding.ts";
import { lintTools } from "../src/tools/lint/lint.ts";
import { createToolIndex, type SearchOptions } from "../src/tools/search/index.ts";
import { hasSets, loadSet, recall, SETS } from "../test/search/sets.ts";

const CATALOGUE_SIZE = 10_000;
const [model] = process.argv.slice(2);
if (!hasSets) throw new Error("../shared/data/tool-search is not beside this checkout.");

const rankers: Record<string, SearchOptions> = { lexical: {} };
if (model !== undefined) {
  const onWarning = (message: string) => {
    throw new Error(message);
  };
  rankers.fused = { embeddings: { model, local: true, timeoutMs: 600_000 }, onWarning };
}
for (const [ranker, options] of Object.entries(rankers)) {
  for (const set of SETS) {
    const { tools, queries } = loadSet(set);
    const index = createToolIndex(tools, options);
    const { at1, at5 } = await recall(index, queries);
    console.log(`${ranker}, ${set}, ${tools.length} tools: recall@1 ${at1.toFixed(3)}, recall@5 ${at5.toFixed(3)}`);
  }
}

// Copies keep each word as common as it was, so the lists that a query walks grow with the catalogue.
const sets = SETS.map(loadSet);
const originals = sets.flatMap(({ tools }) => tools);
const catalogue: LintedTool[] = [];
for (let copy = 0; catalogue.length < CATALOGUE_SIZE; copy++) {
  catalogue.push(...originals.map((tool) => ({ ...tool, name: `server${copy}__${tool.name}` })));
}
const started = performance.now();
const index = createToolIndex(catalogue.slice(0, CATALOGUE_SIZE));
const buildMs = performance.now() - started;
const times = sets
  .flatMap(({ queries }) => queries)
  .map(({ query }) => {
    const before = performance.now();
    index.search(query, 5);
    return performance.now() - before;
  })
  .toSorted((a, b) => a - b);
const percentile = (share: number) => `${times[Math.floor(times.length * share)]?.toFixed(3)} ms`;
console.log(
  `lexical, ${CATALOGUE_SIZE} tools: built in ${buildMs.toFixed(0)} ms; ` +
    `${times.length} searches, median ${percentile(0.5)}, p95 ${percentile(0.95)}`,
);

for (const size of [CATALOGUE_SIZE / 4, CATALOGUE_SIZE]) {
  const before = performance.now();
  lintTools(catalogue.slice(0, size));
  console.log(`lint, ${size} tools: ${(performance.now() - before).toFixed(0)} ms`);
}
