# One image for every role: `start` (the default, with its data in /data), `api`, `worker`, and the other commands.
# It is Debian's, since Temporal's SDK needs glibc.

FROM node:24-bookworm AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN node scripts/build.js \
  && install "$(node -e "require('./scripts/programs').findTemporal().then(console.log)")" temporal \
  && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:24-bookworm-slim
# Temporal's SDK checks a cluster's certificate against the system's roots, not Node's.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -m 700 -o node -g node /data \
  && ln -s /app/dist/cli/main.js /usr/local/bin/hookline
COPY --from=build /app/temporal /usr/local/bin/temporal
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/package.json /app/LICENSE /app/
COPY --from=build /app/dist /app/dist

ENV NODE_ENV=production HOOKLINE_HOST=0.0.0.0 HOOKLINE_PORT=8070 HOOKLINE_DATA_DIR=/data
# The user `node`, by number, so that Kubernetes can tell that it is not root.
USER 1000:1000
WORKDIR /data
VOLUME /data
EXPOSE 8070
# Not /readyz: that fails while Temporal is down, when Hookline must go on accepting events.
HEALTHCHECK --interval=10s --timeout=10s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.HOOKLINE_PORT}/healthz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["hookline"]
CMD ["start"]
