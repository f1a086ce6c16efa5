/** What the server and the review page's script exchange. Both import it, so it imports nothing. */

export interface PageImage {
  file: string;
  title: string;
  caption: string;
  /** Its option in each of the pickers. */
  choices: string[];
  notes: string[];
}

export interface PageData {
  /** Tells this review's feedback from any other's. */
  id: string;
  /** The name of the review's folder. */
  folder: string;
  pickers: string[];
  images: PageImage[];
}

export const FEEDBACK_FORMAT = "vred-mcp-feedback";
export const MAX_REMARK_LENGTH = 2000;
export const MAX_NAME_LENGTH = 100;

export interface Remark {
  image: string;
  /** From 0 at the picture's left and top to 1 at its right and bottom. */
  x: number;
  y: number;
  text: string;
}

/** The file that a reviewer saves. Images go by their file names. */
export interface Feedback {
  format: typeof FEEDBACK_FORMAT;
  version: 1;
  review: string;
  folder: string;
  reviewer: string;
  /** Random, and kept by the browser, so that a reviewer's later file replaces an earlier one. */
  author: string;
  saved: string;
  favourites: string[];
  remarks: Remark[];
}
