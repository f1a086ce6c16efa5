import { byId, element, review, setPressed } from "./dom.ts";

/** A row of options for each variant group and for the views, as in a configurator. */

/** The picture with this option that shares most other options with the one shown. */
function closest(shown: number, picker: number, option: string): { index: number; isExact: boolean } {
  const wanted = review.images[shown]?.choices.with(picker, option) ?? [];
  const scores = review.images.map(({ choices }) =>
    choices[picker] === option ? choices.filter((choice, at) => choice === wanted[at]).length : 0,
  );
  const best = Math.max(...scores);
  return { index: scores[shown] === best ? shown : scores.indexOf(best), isExact: best === wanted.length };
}

/** Gives the function that marks a picture's options. */
export function createPickers(shown: () => number, show: (index: number) => void): () => void {
  const buttons = review.pickers.flatMap((name, picker) => {
    const options = [...new Set(review.images.map(({ choices }) => choices[picker] ?? ""))];
    if (options.length < 2) return [];
    const made = options.map((option) => {
      const onclick = () => show(closest(shown(), picker, option).index);
      return { picker, option, button: element("button", { onclick, dir: "auto" }, option) };
    });
    const row = element("div", {}, ...made.map(({ button }) => button));
    byId("pickers").append(element("fieldset", {}, element("legend", {}, name), row));
    return made;
  });
  return () => {
    for (const { picker, option, button } of buttons) {
      const { index, isExact } = closest(shown(), picker, option);
      setPressed(button, index === shown());
      button.classList.toggle("inexact", !isExact);
      button.title = isExact ? "" : "Rendered only with other options";
    }
  };
}
