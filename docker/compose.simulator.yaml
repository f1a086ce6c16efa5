# Without VRED: set VRED_MCP_TOKEN, then docker compose -f docker/compose.simulator.yaml up --build
name: vred-mcp-simulator
services:
  vred-mcp:
    extends: { file: service.yaml, service: vred-mcp }
    command: [--http, --host, 0.0.0.0, --simulate]
    ports: ["${VRED_MCP_BIND:-127.0.0.1}:${VRED_MCP_PORT:-8000}:8000"]
    environment:
      VRED_MCP_TOKEN: ${VRED_MCP_TOKEN:?give a secret of 16 or more characters}
    volumes: ["data:/data", "output:/output"]
volumes:
  data:
  output:
