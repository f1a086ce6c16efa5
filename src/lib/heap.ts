/** A server stays beside VRED all day, and by default V8 would let its heap grow to twice the size. */

import { setFlagsFromString } from "node:v8";

const LOADING_MS = 1000;
const ROOM_MS = 5000;

let isKeptSmall = false;
let roomEnds: NodeJS.Timeout | undefined;

function setSmall(isSmall: boolean, collectsEarly = isSmall): void {
  setFlagsFromString(`--semi-space-growth-factor=${isSmall ? 1 : 2}`);
  setFlagsFromString(`--incremental-marking-hard-trigger=${collectsEarly ? 20 : 0}`);
  setFlagsFromString(isSmall ? "--optimize-for-size" : "--no-optimize-for-size");
}

export function keepHeapSmall(): void {
  isKeptSmall = true;
  // What the first call loads all stays, so collecting early would only slow it.
  setSmall(true, false);
  roomEnds = setTimeout(setSmall, LOADING_MS, true).unref();
}

/** Lets the heap grow for a few seconds. In a small one, work on a large scene takes twice as long. */
export function makeRoom(): void {
  if (!isKeptSmall) return;
  setSmall(false);
  clearTimeout(roomEnds);
  roomEnds = setTimeout(setSmall, ROOM_MS, true).unref();
}
