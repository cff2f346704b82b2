export { defineConfig, type FairleadConfig } from "./config/define.ts";
export type { AgentRef, ChildOptions, ChildRun } from "./core/child.ts";
export type { Clock } from "./core/clock.ts";
export type { Engine } from "./core/engine.ts";
export type { Agreement, Draft } from "./core/ensemble.ts";
export { type ErrorKind, FairleadError, ToolError } from "./core/errors.ts";
export { CallError } from "./core/gate/nested.ts";
export type { Cause, JournalEvent, Outcome, Principal, Reversal, RunEvent } from "./core/journal/events.ts";
export type { Fact } from "./core/journal/facts.ts";
export type { CallSummary, Run, Usage, Wait } from "./core/journal/view.ts";
export type { Json, JsonObject } from "./core/json.ts";
export type { Label } from "./core/labels.ts";
export type { AgentLimits, Budget, Limits } from "./core/limits.ts";
export {
  type Effort,
  type Message,
  type Model,
  type ModelChunk,
  ModelError,
  type ModelReply,
  type ModelRequest,
  type TokenUsage,
} from "./core/model.ts";
export type { RetryOptions } from "./core/retry.ts";
export type { Preview, Screenshot } from "./core/screenshot.ts";
export type { ApiKey, Role, Session, SpendRow } from "./core/records.ts";
export type { Store } from "./core/store.ts";
export type { CompositeContext, Resource, ToolContext } from "./core/tool-context.ts";
export { ToolPause, ToolResult } from "./core/tool-result.ts";
export {
  composite,
  type CompositeTool,
  type Effect,
  type Exposure,
  type LeafTool,
  type Reconciliation,
  type Tool,
  tool,
  type ToolSummary,
} from "./core/tool.ts";
export type { Listing, Toolset } from "./core/toolset.ts";
export type { ModelChoice } from "./models/ensembles/load.ts";
export type { ProviderConfig } from "./models/providers.ts";
export type { RuleOptions } from "./policies/rules.ts";
export { type Agent, agent, type AgentOptions } from "./runtime/agents/agent.ts";
export type { Approval, Proposal } from "./runtime/policy/approvals.ts";
export type { Attachment } from "./runtime/inputs/attachments.ts";
export { createRuntime, type RuntimeOptions } from "./runtime/create.ts";
export type { KeyOptions } from "./runtime/keys.ts";
export type { PrincipalOptions } from "./runtime/policy/principals.ts";
export { quarantinedReader, type ReaderOptions } from "./runtime/agents/quarantined-reader.ts";
export type { ApproveOptions, Runtime } from "./runtime/runtime.ts";
export type { RunOptions } from "./runtime/inputs/start.ts";
export type { RunStream } from "./runtime/trees/streams.ts";
export type { ToolStats } from "./runtime/tool-stats.ts";
export type { OwedNotification } from "./runtime/notifications/debts.ts";
export type { NotificationOptions } from "./runtime/notifications/options.ts";
export type { NotificationPayload } from "./runtime/notifications/payload.ts";
export type { TriggerEvent } from "./runtime/triggers/events.ts";
export type { TriggerOptions } from "./runtime/triggers/options.ts";
export type { Delivery, TriggerInfo } from "./runtime/triggers/views.ts";
export type { WorkOptions } from "./runtime/cluster/work.ts";
export { createSandbox } from "./sandbox/create.ts";
export type { Confined, Launch, Sandbox, SandboxOptions, SandboxReport } from "./sandbox/sandbox.ts";
export { delegate, type DelegateOptions } from "./teams/delegate.ts";
export { type Peer, peers, type PeersOptions } from "./teams/peers.ts";
export { plan } from "./teams/plan/index.ts";
export type { PlanOptions } from "./teams/plan/options.ts";
export { type Route, router, type RouterOptions } from "./teams/router.ts";
export { type Steps, workflow, type WorkflowOptions } from "./teams/workflow.ts";
export { builtinTools } from "./tools/builtins/index.ts";
export type { BuiltinOptions } from "./tools/builtins/options.ts";
export { type CodeOptions, codeTools } from "./tools/code/index.ts";
export type { Tools } from "./tools/combine.ts";
export { mcpServer, type McpServerOptions } from "./tools/mcp/index.ts";
export { mcpLogin, type McpLoginOptions, mcpLogout, type OAuthOptions } from "./tools/mcp/oauth/index.ts";
export {
  remoteAgent,
  type RemoteAgentAuth,
  type RemoteAgentOptions,
  type RemoteFile,
  type RemoteResult,
} from "./tools/a2a/index.ts";
export { type OpenApiAuth, type OpenApiOptions, openApiTools, type OperationFilter } from "./tools/openapi/index.ts";
export { overrideTools, type ToolOverride } from "./tools/overrides/index.ts";
export { agentsMd, type AgentsMdOptions } from "./tools/skills/agents-md.ts";
