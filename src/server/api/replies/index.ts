// The schemas of what the routes give back, for the OpenAPI document and the handlers' types.
export { agent, toolList, toolStats } from "./agents.ts";
export { approval, approvalList } from "./approvals.ts";
export { identity, listOf, pageOf } from "./parts.ts";
export { artifact, eventPage, run, undoPlan, workspaceDiff } from "./runs.ts";
export { budgetLine, spendRow } from "./spend.ts";
export { delivery, firedDelivery, trigger, wholeDelivery } from "./triggers.ts";
export { inboxItem, openWait, screenshot } from "./waits.ts";
