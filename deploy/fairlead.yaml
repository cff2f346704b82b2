# Every process of compose.yaml reads this file. They differ only in their variables and their flags.
store: ${DATABASE_URL}
workspace: /workspace
model: anthropic/claude-sonnet-5-5
builtins: [files]
limits: { usd: 1, perDay: { usd: 50 } }

mcpServers:
  billing:
    # Off, but for the workers of the pool `billing`. No other process needs the two variables below.
    enabled: ${BILLING_ENABLED:-false}
    url: ${BILLING_MCP_URL}
    headers:
      Authorization: Bearer ${BILLING_TOKEN}

agents:
  billing:
    pool: billing
    instructions: You answer questions about invoices, and make refunds.
    tools: [billing__*]

serve:
  # Behind a proxy with TLS, this is the proxy's address.
  publicUrl: ${PUBLIC_URL:-http://127.0.0.1:4747}
  graceMs: 30000

worker:
  concurrency: 25
  graceMs: 30000
