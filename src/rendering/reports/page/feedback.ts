import { FEEDBACK_FORMAT, type Feedback } from "../page-data.ts";
import { byId, element, review } from "./dom.ts";

/** The reviewer's favourites and remarks, kept by the browser and saved as a file. */

const KEY = `${FEEDBACK_FORMAT}:${review.id}`;

function stored(): Partial<Feedback> {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "{}");
  } catch {
    return {};
  }
}

export const feedback: Feedback = {
  format: FEEDBACK_FORMAT,
  version: 1,
  review: review.id,
  folder: review.folder,
  reviewer: "",
  author: crypto.getRandomValues(new Uint32Array(2)).join("-"),
  saved: "",
  favourites: [],
  remarks: [],
  ...stored(),
};

export function keep(): void {
  try {
    localStorage.setItem(KEY, JSON.stringify(feedback));
  } catch {
    byId("status").textContent = "This browser keeps nothing. Save your feedback before you close the page.";
  }
}

/** Without this, a second tab would write its older feedback over the first one's. */
export function followOtherTabs(onChange: () => void): void {
  addEventListener("storage", () => {
    Object.assign(feedback, stored());
    onChange();
  });
}

export function toggleFavourite(file: string): void {
  const others = feedback.favourites.filter((each) => each !== file);
  feedback.favourites = others.length < feedback.favourites.length ? others : [...others, file];
  keep();
}

export function download(): void {
  feedback.saved = new Date().toISOString();
  keep();
  const remarks = feedback.remarks.filter(({ text }) => text.trim());
  const file = new Blob([JSON.stringify({ ...feedback, remarks }, null, 2)], { type: "application/json" });
  const name = `feedback-${feedback.reviewer.trim().replace(/[^\p{L}\p{N}]+/gu, "-") || feedback.author}.json`;
  element("a", { href: URL.createObjectURL(file), download: name }).click();
  byId("status").textContent = `Send ${name} from your downloads to whoever sent you this page.`;
}
