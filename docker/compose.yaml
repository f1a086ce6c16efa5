# Docker Desktop, beside VRED: docker compose -f docker/compose.yaml up --build
name: vred-mcp
services:
  vred-mcp:
    extends: { file: service.yaml, service: vred-mcp }
    user: ${VRED_MCP_USER:-1000:1000}
    ports: ["${VRED_MCP_BIND:-127.0.0.1}:${VRED_MCP_PORT:-8000}:8000"]
    environment:
      VRED_HOST_INPUT_DIR: ${VRED_MCP_HOME:?see docker/.env.example}/input
      VRED_HOST_OUTPUT_DIR: ${VRED_HOST_OUTPUT_DIR:?see docker/.env.example}
    # Docker would make a missing folder as root, and the server could not write to it.
    volumes:
      - type: bind
        source: ${VRED_MCP_HOME:?see docker/.env.example}
        target: /data
        bind: { create_host_path: false }
      - type: bind
        source: ${VRED_HOST_OUTPUT_DIR:?see docker/.env.example}
        target: /output
        bind: { create_host_path: false }
