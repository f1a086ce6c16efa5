# Installs the locked packages, and builds the command.
npm ci
