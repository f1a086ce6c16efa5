export type Vec3 = [number, number, number];
/** 16 numbers, column-major. */
export type Matrix = number[];
export type Box = [minX: number, minY: number, minZ: number, maxX: number, maxY: number, maxZ: number];
