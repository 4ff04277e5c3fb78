# Put the settings in docker/.env, then: docker compose up -d. See docs/deployment.md.
name: scenemark

x-scenemark: &scenemark
  build: { context: .., dockerfile: docker/Dockerfile, target: cpu, args: [TORCH_INDEX] }
  # Every setting in .env reaches every service. Those below are named to give them defaults.
  env_file: [{ path: .env, required: false }]
  environment:
    DATABASE_URL: ${DATABASE_URL:-postgres://scenemark@postgres/scenemark}
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in docker/.env}
    REDIS_URL: ${REDIS_URL:-redis://redis}
    SCENEMARK_SECRET_KEY: ${SCENEMARK_SECRET_KEY:?set it in docker/.env}
    SCENEMARK_URL: ${SCENEMARK_URL:-http://localhost:8000}
    # The port is published on loopback alone, so whoever calls it is this machine's proxy.
    SCENEMARK_PROXY: ${SCENEMARK_PROXY:-*}
  volumes: [data:/data]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  init: true
  restart: unless-stopped
  stop_grace_period: 20s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: &logging
    driver: local # it rotates, unlike the default

x-worker: &worker
  <<: *scenemark
  healthcheck:
    test: [CMD, scenemark, worker, --check]
    interval: 60s
    timeout: 30s
    start_period: 60s

services:
  web:
    <<: *scenemark
    command: [serve, --host, 0.0.0.0, --no-workers]
    ports: ["127.0.0.1:8000:8000"]

  light:
    <<: *worker
    command: [worker, --queue, light]
    deploy: { replicas: "${LIGHT_WORKERS:-1}" }

  model:
    <<: *worker
    command: [worker, --queue, model]
    deploy: { replicas: "${MODEL_WORKERS:-1}" }

  gpu:
    <<: *worker
    profiles: [gpu]
    build: { context: .., dockerfile: docker/Dockerfile, target: cuda }
    command: [worker, --queue, model]
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: all, capabilities: [gpu] }]

  postgres:
    image: postgres:15-bookworm
    user: postgres
    environment:
      POSTGRES_USER: scenemark
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in docker/.env}
    volumes: [database:/var/lib/postgresql/data]
    shm_size: 256mb
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, scenemark]
      interval: 5s
      retries: 12
    restart: unless-stopped
    logging: *logging

  redis:
    image: redis:7-bookworm
    user: redis
    # It needs no volume: jobs are kept in the database, and lost messages are sent again.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
    restart: unless-stopped
    logging: *logging

volumes:
  data:
  database:
