import type { Run } from "../../../src/core/journal/view.ts";
import { plural } from "../../../src/core/text.ts";
import { When } from "../ui/marks.tsx";
import { compact, dollars, percent } from "../ui/numbers.ts";
import { Loaded } from "../ui/states.tsx";
import { Sentence } from "../ui/text.tsx";
import { JsonBlock } from "../ui/value.tsx";
import { Budget, useBudget } from "./budget.tsx";

export function Details({ run }: { run: Run }) {
  const { usage, cache, confidence, undo, unconfirmedUsd } = run;
  const input = usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;
  return (
    <aside className="scroll details" aria-label="About this run" tabIndex={0}>
      <dl className="facts">
        <dt>Agent</dt>
        <dd>{run.agent}</dd>
        {run.principal && (
          <>
            <dt>For</dt>
            <dd>{run.principal.id}</dd>
          </>
        )}
        <dt>Started</dt>
        <dd>
          <When time={run.createdAt} />
        </dd>
        <dt>Cost</dt>
        <dd>
          {usage.usd === null ? "No price is known" : dollars(usage.usd)}
          {unconfirmedUsd !== undefined && <span className="muted">, and perhaps {dollars(unconfirmedUsd)} more</span>}
        </dd>
        <dt>Tokens</dt>
        <dd>
          {compact(input)} in, {compact(usage.outputTokens)} out
        </dd>
        <dt>Cache hits</dt>
        <dd>
          {cache ? percent(cache.hitRate) : "None"}
          {cache && (cache.savedUsd ?? 0) > 0 && <span className="muted">, saving {dollars(cache.savedUsd ?? 0)}</span>}
        </dd>
        {confidence && (
          <>
            <dt>Confidence</dt>
            <dd>
              <span className="capital">{confidence.level}</span>
              {confidence.reasons.map((reason) => (
                <p key={reason} className="muted small">
                  <Sentence text={reason} />
                </p>
              ))}
            </dd>
          </>
        )}
      </dl>
      <section>
        <h2>Budget left</h2>
        <Loaded query={useBudget(run.id)}>
          {(lines) => lines.map((line) => <Budget key={line.scope + line.unit} {...line} />)}
        </Loaded>
      </section>
      {undo && (
        <section>
          <h2>Undo</h2>
          <p>Reversed {plural(undo.reversed.length, "effect")}.</p>
          {undo.notReversed.map(({ id, tool, reason }) => (
            <p key={id} className="remark warn">
              <Sentence text={`\`${tool}\` was not reversed. ${reason}`} />
            </p>
          ))}
        </section>
      )}
      {run.output !== undefined && typeof run.output !== "string" && (
        <section>
          <h2>Output</h2>
          <JsonBlock value={run.output} />
        </section>
      )}
      <p className="mono small muted">{run.id}</p>
    </aside>
  );
}
