# Put the variables that are marked with :? in deploy/.env, and then:
#   docker compose -f deploy/compose.yaml up --build --detach --scale worker=3
name: fairlead

x-common: &common
  PUBLIC_URL: ${PUBLIC_URL:-}
  DATABASE_URL: postgres://fairlead@postgres:5432/fairlead
  PGPASSWORD: ${POSTGRES_PASSWORD:?Choose a password of at least 8 characters.}

x-model: &model
  ANTHROPIC_API_KEY: ${ANTHROPIC_API_KEY:?The workers need a key for the model.}

x-fairlead: &fairlead
  build: ..
  restart: unless-stopped
  depends_on:
    postgres:
      condition: service_healthy
  # Above `graceMs` in fairlead.yaml, and the 10 seconds that closing may add to it.
  stop_grace_period: 45s
  cap_drop: [ALL]
  # For the `shell`, `browser` and `desktop` built-ins, and for `checks`, bubblewrap needs these. They weaken the
  # container's own confinement, so give them only to the workers that have such tools.
  # security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]

# Containers that share these volumes count as one machine: any of the workers can carry a run on, and the server can
# show its diff.
x-shared-disk: &shared-disk
  - ./fairlead.yaml:/app/fairlead.yaml:ro
  - state:/app/.fairlead
  - workspace:/workspace

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: fairlead
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Choose a password of at least 8 characters.}
    # Each Fairlead process opens up to 14 connections.
    command: [postgres, -c, max_connections=200]
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that runs during the first setup listens only on a socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, fairlead]
      interval: 2s
      retries: 30

  # It executes no run, so it has no key for a model or a tool.
  server:
    <<: *fairlead
    command: [serve, --host, 0.0.0.0, --no-pool]
    environment: *common
    volumes: *shared-disk
    ports:
      - 127.0.0.1:4747:4747
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:4747/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 10s
      start_period: 20s

  worker:
    <<: *fairlead
    command: [worker]
    environment:
      <<: [*common, *model]
    volumes: *shared-disk
    scale: 2

  # Only this one has the billing system's token.
  billing-worker:
    <<: *fairlead
    command: [worker, --pool, billing]
    environment:
      <<: [*common, *model]
      BILLING_ENABLED: "true"
      BILLING_MCP_URL: ${BILLING_MCP_URL:?The address of the billing agent's MCP server.}
      BILLING_TOKEN: ${BILLING_TOKEN:?The token for that server.}
    volumes:
      - ./fairlead.yaml:/app/fairlead.yaml:ro
      - billing-state:/app/.fairlead
      - billing-workspace:/workspace

volumes:
  database:
  state:
  workspace:
  billing-state:
  billing-workspace:
