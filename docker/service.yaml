# What every way of running has in common. The compose files extend it.
services:
  vred-mcp:
    image: vred-mcp
    build:
      context: ..
      dockerfile: docker/Dockerfile
    init: true
    restart: unless-stopped
    # The server finishes the step under way before it exits.
    stop_grace_period: 45s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # An empty value leaves the setting to settings.json.
    environment:
      VRED_MCP_TOKEN: ${VRED_MCP_TOKEN:-}
      VRED_MCP_ALLOWED_HOSTS: ${VRED_MCP_ALLOWED_HOSTS:-}
      VRED_BRIDGE_TOKEN: ${VRED_BRIDGE_TOKEN:-}
      # Set, it names the default VRED. Unset, a call is asked which one as soon as several run.
      VRED_PORT: ${VRED_PORT:-}
      VRED_ALLOW_MUTATIONS: ${VRED_ALLOW_MUTATIONS:-}
      VRED_RECIPES_DIR: ${VRED_RECIPES_DIR:-}
      MCP_SURFACE_PROFILE: ${MCP_SURFACE_PROFILE:-}
      LOG_LEVEL: ${LOG_LEVEL:-}
