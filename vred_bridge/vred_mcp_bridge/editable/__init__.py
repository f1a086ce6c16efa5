"""The rows of the tables of properties and creations, one module a topic."""
