# Hookline on PostgreSQL and a Temporal server, on one host. Make its three secrets once, then start it:
#
#   (umask 077; set -C; for name in HOOKLINE_ADMIN_KEY HOOKLINE_ENCRYPTION_KEY POSTGRES_PASSWORD; do
#     echo "$name=$(openssl rand -hex 32)"; done > .env)
#   docker compose up --build --detach
#
# The console is then at http://127.0.0.1:8070 and Temporal's UI at http://127.0.0.1:8233. Further settings go in .env.
name: hookline

x-postgres-password: &postgres-password ${POSTGRES_PASSWORD:?set it in .env, as the top of compose.yaml shows}

x-confined: &confined
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']

x-hookline: &hookline
  <<: *confined
  build: .
  read_only: true
  init: true
  restart: unless-stopped
  # Longer than the longest timeout that a policy can have, so that calls in flight finish.
  stop_grace_period: 150s
  env_file: [{ path: .env, required: false }]
  environment:
    DATABASE_URL: postgres://hookline@postgres:5432/hookline
    PGPASSWORD: *postgres-password
    TEMPORAL_ADDRESS: temporal:7233
    HOOKLINE_TEMPORAL_UI_URL: ${HOOKLINE_TEMPORAL_UI_URL:-http://127.0.0.1:8233}
    HOOKLINE_ADMIN_KEY: ${HOOKLINE_ADMIN_KEY:?set it in .env, as the top of compose.yaml shows}
    HOOKLINE_ENCRYPTION_KEY: ${HOOKLINE_ENCRYPTION_KEY:?set it in .env, as the top of compose.yaml shows}
  depends_on:
    postgres: { condition: service_healthy }
    temporal-namespace: { condition: service_completed_successfully }

services:
  api:
    <<: *hookline
    command: api
    # Hookline speaks plain HTTP: put a proxy with TLS before it, rather than opening this port to the network.
    ports: ['127.0.0.1:8070:8070']

  worker:
    <<: *hookline
    command: worker
    deploy: { replicas: 2 }

  postgres:
    image: postgres:17
    restart: unless-stopped
    command: postgres -c max_connections=200
    shm_size: 256mb
    environment:
      POSTGRES_PASSWORD: *postgres-password
    configs: [{ source: databases, target: /docker-entrypoint-initdb.d/databases.sql }]
    volumes: ['postgres:/var/lib/postgresql/data']
    healthcheck:
      # Over TCP, which the server does not listen on until its first set-up is done.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, postgres]
      interval: 5s
      start_period: 60s

  temporal-schema:
    <<: *confined
    image: &temporal-tools temporalio/admin-tools:1.31.2
    environment:
      SQL_PLUGIN: postgres12
      SQL_HOST: postgres
      SQL_PORT: 5432
      SQL_USER: temporal
      SQL_PASSWORD: *postgres-password
    entrypoint: [sh, -ec]
    command:
      - |
        migrate() {
          temporal-sql-tool --database "$$1" setup-schema --version 0.0
          temporal-sql-tool --database "$$1" update-schema --schema-name "postgresql/v12/$$2"
        }
        migrate temporal temporal
        migrate temporal_visibility visibility
    depends_on:
      postgres: { condition: service_healthy }

  # It has no authentication, so its port is not published.
  temporal:
    <<: *confined
    image: temporalio/server:1.31.2
    restart: unless-stopped
    environment:
      DB: postgres12
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: temporal
      POSTGRES_PWD: *postgres-password
      BIND_ON_IP: 0.0.0.0
      TEMPORAL_ALLOW_NO_AUTH: 'true'
      # Fixed at the first start.
      NUM_HISTORY_SHARDS: 32
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/dynamic-config.yaml
      LOG_LEVEL: warn
    configs: [{ source: temporal, target: /etc/temporal/dynamic-config.yaml }]
    depends_on:
      temporal-schema: { condition: service_completed_successfully }

  temporal-namespace:
    <<: *confined
    image: *temporal-tools
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    entrypoint: [sh, -ec]
    command:
      - |
        for try in $$(seq 60); do
          temporal operator namespace describe --namespace default >/dev/null && exit 0
          temporal operator namespace create --namespace default --retention 72h || true
          sleep 2
        done
        exit 1
    depends_on: [temporal]

  # It has no sign-in, and can signal and end workflows: keep it on loopback.
  temporal-ui:
    <<: *confined
    image: temporalio/ui:2.49.1
    restart: unless-stopped
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_CORS_ORIGINS: http://127.0.0.1:8233
      TEMPORAL_CSRF_COOKIE_INSECURE: 'true'
    ports: ['127.0.0.1:8233:8080']
    depends_on:
      temporal-namespace: { condition: service_completed_successfully }

configs:
  databases:
    content: |
      \getenv password POSTGRES_PASSWORD
      create role hookline login password :'password';
      create role temporal login password :'password';
      create database hookline owner hookline;
      create database temporal owner temporal;
      create database temporal_visibility owner temporal;
      -- The superuser is left with the container's own socket.
      alter role postgres password null;
  temporal:
    content: |
      # A delivery whose workflow has ended may get its next workflow, under the same id, at once.
      history.workflowIdReuseMinimalInterval: [{ value: 0s }]
      frontend.enableServerVersionCheck: [{ value: false }]

volumes:
  postgres:
