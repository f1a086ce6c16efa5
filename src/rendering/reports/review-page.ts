import { hash } from "node:crypto";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { packageFile } from "../../config/package.ts";
import { escapeMarkup as text } from "../../lib/markup.ts";
import type { Brand } from "./brand.ts";
import type { Copies } from "./copies.ts";
import type { PageData, PageImage } from "./page-data.ts";

interface Page extends PageData {
  title: string;
  facts: string[];
  aspect: number;
  brand: Brand;
  images: (PageImage & { copies: Copies })[];
}

/** The build makes these from the page folder. */
function asset(name: string): string {
  return readFileSync(packageFile("dist", "page", name), "utf8");
}

function dataUrl(jpeg: string): string {
  return `data:image/jpeg;base64,${readFileSync(jpeg, "base64")}`;
}

/** One file with its pictures inside, to send on as it is. Written piece by piece, since it can be large. */
export function writeReviewPage(file: string, { title, facts, aspect, brand, images, ...rest }: Page): void {
  const { logo, ...colors } = brand;
  const script = asset("main.js");
  const digest = hash("sha256", script, "base64");
  const variables = Object.entries({ ...colors, aspect }).map(([name, value]) => `--${name}:${value}`);
  const data: PageData = { ...rest, images: images.map(({ copies: _, ...image }) => image) };
  const write = (markup: string) => appendFileSync(file, `${markup}\n`);

  writeFileSync(file, "");
  write(`<!doctype html><html lang="en" style="${variables.join(";")}"><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none';img-src data:;style-src 'unsafe-inline';script-src 'sha256-${digest}'">
<title>${text(title)}</title><style>${asset("style.css")}</style>
<body><header><div><h1 dir="auto">${text(title)}</h1><p>${text(facts.join(" · "))}</p></div>
${logo ? `<img id="logo" alt="Logo" src="data:image/png;base64,${logo.png.toString("base64")}">` : ""}</header>
${asset("viewer.html")}<h2>All pictures</h2><div id="overview">`);
  for (const image of images) {
    const notes = image.notes.map((note) => `<em>${text(note)}</em>`).join("");
    write(`<button type="button" title="${text(image.file)}"><img alt="" loading="lazy" src="${dataUrl(image.copies.small)}">
<strong>${text(image.title)}</strong><small>${text(image.caption)}</small>${notes}</button>`);
  }
  write(`</div><script type="application/json" id="review">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>
<script>${script}</script>`);
  // After the script, so that the page works while they are still being read.
  for (const [index, { copies }] of images.entries())
    write(`<script type="text/plain" id="picture-${index}">${dataUrl(copies.large)}</script>`);
  write("</html>");
}
