# The whole agent. demo.ts starts the world around it, and writes the variables to a .env beside a copy of this file.
model: scripted/maintainer # For a real one, change this line: anthropic/claude-sonnet-5-5
providers:
  scripted:
    api: openai-chat
    baseUrl: ${MODEL_URL}
    models:
      maintainer: { contextWindow: 200000, maxOutputTokens: 4096, usdPerMTok: { input: 3, output: 15 } }

instructions: |
  You maintain the shop's billing code. For a reported bug:
  1. Find the orders that it hit, in the error reports and the shop.
  2. Have the coder fix it, and open a pull request with the output of `git diff`.
  3. Have the carrier cancel the pickup of each such order, and void its shipment at ${WAREHOUSE_URL}.
     Sign in there as "clerk", with the credential "warehouse".
  4. Merge the pull request.
limits: { usd: 2, steps: 40 }

triggers:
  github:
    webhook: { scheme: github, secret: "${GITHUB_WEBHOOK_SECRET}" }
    events: [issues.opened]
    fields: [issue.number, issue.title, issue.body]
    prompt: Deal with this issue.

mcpServers:
  forge: { url: "${FORGE_URL}", trusted: true }
  shop: { url: "${SHOP_URL}", trusted: true }
  monitor: { url: "${MONITOR_URL}", trusted: true }

remoteAgents:
  carrier:
    url: ${CARRIER_URL}
    auth: { type: bearer, token: "${CARRIER_TOKEN}" }
    updates: push
    pollMs: 60000

builtins: [code, files, shell, browser]
workspace: checkout
worktree: true
checks: [node --test]
protected: [cart.test.mjs]
sandbox: { allowedHosts: ["${WAREHOUSE_HOST}"] }
browser:
  credentials:
    warehouse: { origin: "${WAREHOUSE_URL}", value: "${WAREHOUSE_PASSWORD}" }

# The coder's work is not accepted until the checks pass, so nothing unchecked reaches the pull request.
agents:
  coder:
    instructions: Fix the bug that you are told of. Run the tests first.
    tools: [shell, read_file, edit_file]
teams:
  ask_coder: { delegate: { agent: coder } }

tools:
  forge__open_pull_request:
    undo: { tool: forge__delete_branch, input: { branch: "{{output.branch}}" } }
  forge__merge_pull_request:
    preview: { tool: forge__get_pull_request, input: { number: "{{input.number}}" }, output: diff }
    fingerprint: { tool: forge__get_pull_request, input: { number: "{{input.number}}" }, output: head }
    undo: { tool: forge__revert_merge, input: { commit: "{{output.commit}}" } }

policy:
  allow:
    - forge__open_pull_request
    - carrier
    - { tool: browser_click, when: { on.origin: "${WAREHOUSE_URL}", on.name: { in: [Sign in, Void] } } }
    - { tool: browser_dialog, when: { on.origin: "${WAREHOUSE_URL}" } }
  ask:
    - { tool: forge__merge_pull_request, reason: A person approves every merge. }
