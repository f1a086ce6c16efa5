#!/usr/bin/env node
// Node maps stack traces only for modules that load after this call, so the program comes second.
process.setSourceMapsEnabled(true);
await import("./main.ts");

export {};
