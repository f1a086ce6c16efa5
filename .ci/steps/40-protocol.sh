# The official conformance suite and the MCP Inspector, against the built server.
npm run build
npm run check:protocol
