FROM node:24-bookworm-slim AS build
WORKDIR /opt/fairlead
COPY package.json package-lock.json ./
COPY tools/node tools/node
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build
# pg and pg-boss are optional peers. As dependencies they outlast the pruning, at their locked versions.
RUN npm pkg set "dependencies.pg=*" "dependencies.pg-boss=*" \
 && npm pkg delete devDependencies peerDependencies peerDependenciesMeta \
 && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:24-bookworm-slim
# tini passes signals on and collects what commands leave behind. git keeps the checkpoints.
# bubblewrap and socat are the sandbox of the shell, the checks, the browser and the desktop. bubblewrap must create user
# namespaces and mount /proc, which Docker's defaults forbid: see `security_opt` in deploy/compose.yaml.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends bubblewrap ca-certificates git socat tini \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/fairlead/package.json /opt/fairlead/
COPY --from=build /opt/fairlead/node_modules /opt/fairlead/node_modules
COPY --from=build /opt/fairlead/dist /opt/fairlead/dist
COPY --from=build /opt/fairlead/bin /opt/fairlead/bin
# The config goes in /app. Its state folder names the machine, so keep that and the workspace on volumes, both or neither.
# The links in /node_modules are for a config in TypeScript to import.
RUN ln -s /opt/fairlead/bin/fairlead.js /usr/local/bin/fairlead \
 && mkdir /node_modules \
 && ln -s /opt/fairlead /opt/fairlead/node_modules/zod /node_modules/ \
 && install -d -o node -g node -m 700 /app/.fairlead /workspace
ENV NODE_ENV=production
USER node
WORKDIR /app
EXPOSE 4747
ENTRYPOINT ["tini", "--", "fairlead"]
CMD ["serve", "--host", "0.0.0.0"]
