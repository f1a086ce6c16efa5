"""A strict stand-in for VRED's Python API, which the real bridge plug-in loads into unchanged."""
