"""The part of vred-mcp that runs inside VRED."""

VERSION = "0.1.0"

# Raised whenever an operation's arguments or results change; the server requires an exact match.
PROTOCOL = 1
