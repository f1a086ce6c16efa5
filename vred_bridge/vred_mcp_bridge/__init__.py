"""The part of vred-mcp that runs inside VRED."""

VERSION = "0.1.0"
