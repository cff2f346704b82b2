// npm run simulate -- [COUNT [FIRST_SEED]]. With a count of 1 it also prints the journal.
import { simulate } from "../src/testing/simulator/simulate.ts";

const [count = 1000, first = 1] = process.argv.slice(2).map(Number);
const totals = { failed: 0, faults: 0, events: 0 };
for (let seed = first; seed < first + count; seed++) {
  const { violations, faults, events } = await simulate(seed);
  if (count === 1) for (const event of events) console.log(JSON.stringify(event));
  for (const violation of violations) console.log(violation);
  totals.failed += violations.length > 0 ? 1 : 0;
  totals.faults += faults.length;
  totals.events += events.length;
}
console.log(
  `${count} seeds from ${first}: ${totals.events} events, ${totals.faults} store faults, ${totals.failed} with a violation`,
);
process.exitCode = totals.failed > 0 ? 1 : 0;
