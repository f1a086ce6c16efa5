import type { PageData } from "../page-data.ts";

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** Children that are strings become text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function setPressed(button: Element, isPressed: boolean): void {
  button.setAttribute("aria-pressed", String(isPressed));
}

export const review: PageData = JSON.parse(byId("review").textContent);

export function labelOf(index: number): string {
  return `${review.images[index]?.title}, ${review.images[index]?.caption}`;
}

export const tiles = [...byId("overview").querySelectorAll("button")];

/** Large pictures are text at the end of the file, decoded only when shown. Until then the small one serves. */
export function showPicture(image: HTMLImageElement, index: number): void {
  const large = document.getElementById(`picture-${index}`);
  const isComplete = large && (large.nextSibling || document.readyState !== "loading");
  const source = isComplete ? large.textContent : (tiles[index]?.querySelector("img")?.src ?? "");
  if (image.src !== source) image.src = source;
  image.alt = labelOf(index);
}
