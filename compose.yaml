# Holdshort and its PostgreSQL on one machine. It has no default password: docs/deployment.md shows the .env to make.
name: holdshort

services:
  holdshort:
    build: .
    restart: unless-stopped
    depends_on:
      postgres:
        condition: service_healthy
    # Any other setting in .env reaches the server too.
    env_file:
      - path: .env
        required: false
    environment:
      DATABASE_URL: postgres://holdshort:${POSTGRES_PASSWORD:?set it in .env, to the output of openssl rand -hex 32}@postgres/holdshort
      HOLDSHORT_SECRET: ${HOLDSHORT_SECRET:?set it in .env, to the output of openssl rand -hex 32}
      HOLDSHORT_URL: ${HOLDSHORT_URL:-http://127.0.0.1:3000}
      PORT: "3000"
    ports:
      - 127.0.0.1:3000:3000
    stop_grace_period: 30s
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true

  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: holdshort
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env, to the output of openssl rand -hex 32}
    # The detail of an error can quote a whole row, secrets included.
    command: ["postgres", "-c", "log_error_verbosity=terse"]
    shm_size: 256mb
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, which is closed while the image is still setting the database up.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=holdshort"]
      interval: 2s
      retries: 30

volumes:
  postgres:
