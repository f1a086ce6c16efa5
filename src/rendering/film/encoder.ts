export interface Film {
  width: number;
  height: number;
  fps: number;
  alpha?: boolean;
}

/** Numbered from 1 without gaps, in one folder. */
export const frameName = (index: number) => `${`${index + 1}`.padStart(5, "0")}.png`;
export const FRAME_PATTERN = "%05d.png";

export interface Encoder {
  /** Refuses a film that it could not write, before any frame is rendered. */
  check(film: Film): Promise<void>;
  write(film: Film, frames: { folder: string; total: number }, file: string): Promise<void>;
  /** What the file really holds. */
  measure(file: string): Promise<{ width: number; height: number; frames: number }>;
}
