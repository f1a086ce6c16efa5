import type { PageImage } from "../page-data.ts";
import { byId, element, labelOf, review, setPressed, showPicture, tiles } from "./dom.ts";
import { download, feedback, followOtherTabs, keep, toggleFavourite } from "./feedback.ts";
import { createPickers } from "./pickers.ts";
import { addRemark, remarksOn, showRemarks } from "./remarks.ts";

/** The review page's script. The pickers, the keys and the remarks act on A; B is what it is compared with. */

type Mode = "single" | "side" | "wipe";

const { images } = review;
const state = { a: 0, b: Math.min(1, images.length - 1), mode: "single" as Mode };
const viewer = byId("viewer");
const other = byId<HTMLSelectElement>("other");
const reviewer = byId<HTMLInputElement>("reviewer");
const wipe = byId<HTMLInputElement>("wipe");
const modeButtons = [...document.querySelectorAll<HTMLElement>("button[data-mode]")];
const markPickers = createPickers(() => state.a, show);

function imageAt(index: number): PageImage {
  return images[index] as PageImage;
}

function drawPictures(): void {
  for (const side of state.mode === "single" ? (["a"] as const) : (["a", "b"] as const)) {
    const { title, caption, file, notes } = imageAt(state[side]);
    showPicture(byId(`image-${side}`), state[side]);
    byId(`caption-${side}`).replaceChildren(
      element("strong", { dir: "auto" }, title),
      element("span", { dir: "auto", title: file }, caption),
      ...notes.map((note) => element("em", {}, note)),
    );
  }
}

function draw(): void {
  const { file } = imageAt(state.a);
  viewer.dataset.mode = state.mode;
  drawPictures();
  markPickers();
  showRemarks(file, draw);
  for (const button of modeButtons) setPressed(button, button.dataset.mode === state.mode);
  setPressed(byId("favourite"), feedback.favourites.includes(file));
  byId("position").textContent = `${state.a + 1} / ${images.length}`;
  other.selectedIndex = state.b;
  reviewer.value = feedback.reviewer;
  for (const [index, tile] of tiles.entries()) {
    const { file } = imageAt(index);
    const remarks = remarksOn(file).length;
    const marks = [feedback.favourites.includes(file) && "★", remarks > 0 && `✎ ${remarks}`];
    tile.dataset.marks = marks.filter(Boolean).join(" ");
    tile.ariaCurrent = String(index === state.a);
  }
}

function update(changes: Partial<typeof state>): void {
  Object.assign(state, changes);
  draw();
}

function show(index: number): void {
  update({ a: (index + images.length) % images.length });
}

function setMode(mode: Mode): void {
  const starts = state.mode === "single" && state.a === state.b;
  update({ mode, b: starts ? (state.a + 1) % images.length : state.b });
}

function pinAt(x: number, y: number): void {
  addRemark(imageAt(state.a).file, x, y);
  update({ mode: state.mode === "wipe" ? "single" : state.mode });
}

const ACTIONS: Record<string, { key?: string; run(): void }> = {
  previous: { key: "ArrowLeft", run: () => show(state.a - 1) },
  next: { key: "ArrowRight", run: () => show(state.a + 1) },
  swap: { key: "x", run: () => update({ a: state.b, b: state.a }) },
  save: { run: download },
  favourite: {
    key: "s",
    run() {
      toggleFavourite(imageAt(state.a).file);
      draw();
    },
  },
  "full-screen": {
    key: "f",
    run: () => void (document.fullscreenElement ? document.exitFullscreen() : viewer.requestFullscreen()),
  },
  "add-remark": {
    key: "r",
    run() {
      pinAt(0.5, 0.5);
      byId("pins").querySelector<HTMLElement>(":last-child")?.focus();
    },
  },
};

function onKey(event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  if (event.key === "Escape") target.blur();
  const isTaken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
  if (isTaken || target.matches("input, textarea, select")) return;
  const action = Object.values(ACTIONS).find(({ key }) => key?.toLowerCase() === event.key.toLowerCase());
  if (!action) return;
  event.preventDefault();
  action.run();
}

for (const [id, { run }] of Object.entries(ACTIONS)) byId(id).onclick = run;
for (const button of modeButtons) button.onclick = () => setMode(button.dataset.mode as Mode);
for (const [index, tile] of tiles.entries()) {
  tile.onclick = () => {
    show(index);
    viewer.scrollIntoView({ block: "nearest" });
    viewer.focus({ preventScroll: true });
  };
}
byId("image-a").onclick = ({ offsetX, offsetY }) => {
  const { clientWidth, clientHeight } = byId("image-a");
  pinAt(offsetX / clientWidth, offsetY / clientHeight);
  byId("remarks").querySelector<HTMLElement>("li:last-child textarea")?.focus();
};
other.append(...images.map((_, index) => new Option(labelOf(index))));
other.onchange = () => update({ b: other.selectedIndex });
wipe.oninput = () => viewer.style.setProperty("--wipe", `${wipe.value}%`);
reviewer.oninput = () => {
  feedback.reviewer = reviewer.value;
  keep();
};
addEventListener("keydown", onKey);
addEventListener("DOMContentLoaded", drawPictures);
followOtherTabs(draw);
byId("full-screen").hidden = !document.fullscreenEnabled;
document.body.classList.add("interactive");
draw();
