// Imports point down this list.
const layers = [
  "testing",
  "cli",
  "server",
  "evals",
  "config",
  "runtime",
  "teams",
  "tools",
  "sandbox",
  "models",
  "policies",
  "engines",
  "stores",
  "display",
  "core",
];

module.exports = {
  forbidden: [
    ...layers.slice(1).map((layer, index) => ({
      name: `${layer}-imports-upward`,
      severity: "error",
      from: { path: `^src/${layer}/` },
      to: { path: `^src/((${layers.slice(0, index + 1).join("|")})/|index)` },
    })),
    {
      name: "folder-without-a-layer",
      severity: "error",
      from: {},
      to: { path: "^src/[^/]+/", pathNot: `^src/(${layers.join("|")})/` },
    },
    {
      name: "core-does-no-io",
      severity: "error",
      from: { path: "^src/core/" },
      to: { dependencyTypes: ["core"], pathNot: "^(node:)?crypto$" },
    },
    {
      name: "no-cycles",
      severity: "error",
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    },
  ],
  options: { tsPreCompilationDeps: true, doNotFollow: { path: "node_modules" } },
};
