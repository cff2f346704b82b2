import { markup } from "./markup.ts";

export const STYLE = markup`
:root { color-scheme: light dark; --page: #fff; --card: #f6f7f9; --ink: #1a1f27; --soft: #59626f; --line: #d9dde3;
  --passed: #157347; --failed: #c0262d; --error: #8a5a00;
  --c0: #3b7ddd; --c1: #e07b28; --c2: #1f9e89; --c3: #a463d6; --c4: #d6558f; --c5: #8a8f2a; }
@media (prefers-color-scheme: dark) { :root { --page: #12151a; --card: #1b2027; --ink: #e8ebef; --soft: #a0a9b6; --line: #333b46;
  --passed: #57c785; --failed: #ff8585; --error: #e9b949; } }
* { box-sizing: border-box; }
body { margin: 0 auto; max-width: 1040px; padding: 32px 20px 64px; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; }
h1 { margin: 0; font-size: 26px; overflow-wrap: anywhere; }
h2 { margin: 36px 0 10px; font-size: 18px; }
p { margin: 6px 0; }
.soft, figcaption, .tick { color: var(--soft); fill: var(--soft); }
.verdict { font-size: 17px; font-weight: 600; }
.passed { color: var(--passed); } .failed { color: var(--failed); } .error { color: var(--error); }
.c0 { --c: var(--c0); } .c1 { --c: var(--c1); } .c2 { --c: var(--c2); } .c3 { --c: var(--c3); } .c4 { --c: var(--c4); } .c5 { --c: var(--c5); }
.swatch { display: inline-block; width: 10px; height: 10px; margin-right: 6px; border-radius: 2px; background: var(--c); }
.charts { display: grid; gap: 16px; margin-top: 24px; grid-template-columns: repeat(auto-fit, minmax(min(100%, 400px), 1fr)); }
figure { margin: 0; padding: 16px; border-radius: 8px; background: var(--card); }
figcaption { margin-bottom: 10px; font-size: 13px; } figcaption b { display: block; color: var(--ink); font-size: 15px; }
svg { display: block; width: 100%; font-size: 13px; fill: var(--ink); }
.value { font-weight: 600; } .track { fill: var(--line); opacity: .5; } .bar { fill: var(--c); } .pale { opacity: .4; }
.whisker, .mark { fill: none; stroke: var(--ink); stroke-width: 1.5; } .mark { stroke-dasharray: 3 2; }
.grid { stroke: var(--line); } .line { fill: none; stroke: var(--c); stroke-width: 2; }
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 6px 16px 6px 0; border-bottom: 1px solid var(--line); text-align: left; }
tbody th { width: 30%; font-weight: 400; }
td a, td span { padding: 0 3px; font-weight: 700; text-decoration: none; }
article { padding: 10px 0; border-bottom: 1px solid var(--line); overflow-wrap: anywhere; }
article:target { background: var(--card); }
h3 { margin: 0; font-size: 15px; }
pre, code { font: 13px/1.45 ui-monospace, monospace; } pre { margin: 6px 0; white-space: pre-wrap; }
summary { cursor: pointer; color: var(--soft); }
`;
