# The demo bot behind Rasa Core, whose REST channel is on port 5006:
#
#   NLU_TOKEN=$(openssl rand -hex 16) docker compose -f deploy/compose.yml up --build
name: mingbai

services:
  nlu:
    build: ..
    image: mingbai:0.1.0
    environment:
      MINGBAI_AUTH_TOKEN: ${NLU_TOKEN:?set NLU_TOKEN to a secret for Core and mingbai to share}
    ports:
      - 127.0.0.1:5005:5005
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    # Longer than --drain-timeout.
    stop_grace_period: 30s
    restart: unless-stopped

  core:
    image: rasa/rasa:3.6.21
    depends_on:
      nlu:
        condition: service_healthy
    environment:
      NLU_URL: http://nlu:5005
      NLU_TOKEN: ${NLU_TOKEN}
      RASA_TELEMETRY_ENABLED: "false"
    volumes:
      - ../examples/rasa-core:/project:ro
    # Rasa writes into the project that it trains, so it gets a copy.
    entrypoint: [sh, -c, 'cd "$$(mktemp -d)" && cp -r /project/. . && rasa train core && exec rasa run']
    command: []
    ports:
      - 127.0.0.1:5006:5005
    restart: unless-stopped
