"""VRED's names, over the simulator's model. Only what Autodesk's reference documents belongs here."""
