# Linux, beside VRED: docker compose -f docker/compose.yaml -f docker/compose.linux.yaml up --build
services:
  vred-mcp:
    # The bridge binds loopback, which only the host's own network reaches.
    network_mode: host
    # Under the host's name, the server would take the host's process ids for its own.
    hostname: vred-mcp-container
    ports: !reset []
    command: [--http, --host, "${VRED_MCP_BIND:-127.0.0.1}", --port, "${VRED_MCP_PORT:-8000}"]
    environment:
      VRED_HOST: 127.0.0.1
      HEALTH_URL: http://${VRED_MCP_BIND:-127.0.0.1}:${VRED_MCP_PORT:-8000}/healthz
