export const FORWARD_AXES = ["-x", "+x", "-y", "+y"] as const;
export type Forward = (typeof FORWARD_AXES)[number];
