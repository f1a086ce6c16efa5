import { MAX_REMARK_LENGTH, type Remark } from "../page-data.ts";
import { byId, element } from "./dom.ts";
import { feedback, keep } from "./feedback.ts";

/** Pins on a picture, and the list in which their text is written. */

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export function remarksOn(file: string): Remark[] {
  return feedback.remarks.filter(({ image }) => image === file);
}

function withinPicture(share: number): number {
  return Number(Math.min(1, Math.max(0, share)).toFixed(4));
}

function pinFor(remark: Remark, number: number, field: HTMLElement): HTMLElement {
  const pin = element("button", { className: "pin", onclick: () => field.focus() }, String(number));
  pin.ariaLabel = `Pin ${number}. Arrow keys move it, and Enter edits its remark.`;
  const place = () => Object.assign(pin.style, { left: `${100 * remark.x}%`, top: `${100 * remark.y}%` });
  pin.onkeydown = (event) => {
    const [right, down] = ARROWS[event.key] ?? [];
    if (right === undefined || down === undefined) return;
    event.preventDefault();
    const step = event.shiftKey ? 0.05 : 0.01;
    remark.x = withinPicture(remark.x + right * step);
    remark.y = withinPicture(remark.y + down * step);
    place();
    keep();
  };
  place();
  return pin;
}

export function showRemarks(file: string, onChange: () => void): void {
  const rows = remarksOn(file).map((remark, index) => {
    const field = element("textarea", {
      value: remark.text,
      maxLength: MAX_REMARK_LENGTH,
      dir: "auto",
      placeholder: "Your remark",
      ariaLabel: `Remark ${index + 1}`,
      oninput() {
        remark.text = field.value;
        keep();
      },
    });
    const onclick = () => {
      feedback.remarks = feedback.remarks.filter((each) => each !== remark);
      keep();
      onChange();
      byId("add-remark").focus();
    };
    const remove = element("button", { onclick, ariaLabel: `Delete remark ${index + 1}` }, "×");
    const item = element("li", {}, element("b", {}, String(index + 1)), field, remove);
    return { item, pin: pinFor(remark, index + 1, field) };
  });
  byId("remarks").replaceChildren(...rows.map(({ item }) => item));
  byId("pins").replaceChildren(...rows.map(({ pin }) => pin));
}

export function addRemark(image: string, x: number, y: number): void {
  // A pin that got no text was a slip.
  const written = feedback.remarks.filter(({ text }) => text.trim());
  feedback.remarks = [...written, { image, x: withinPicture(x), y: withinPicture(y), text: "" }];
  keep();
}
