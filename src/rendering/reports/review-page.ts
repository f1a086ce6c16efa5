import { appendFileSync, writeFileSync } from "node:fs";
import { asJpeg } from "../../lib/images/images.ts";
import { count, groupBy, unique } from "../../lib/lists.ts";
import { escapeMarkup as text } from "../../lib/markup.ts";

interface Figure {
  path: string;
  file: string;
  variant: string;
  view: string;
  notes: string[];
}

interface Page {
  title: string;
  scene: string;
  width: number;
  height: number;
  images: Figure[];
}

const STYLE = `
:root{color-scheme:dark}
*{box-sizing:border-box}
body{margin:0 auto;max-width:1680px;padding:56px 40px;background:#111316;color:#eceef1;font:15px/1.5 system-ui,"Segoe UI",sans-serif}
h1{margin:0;font-size:34px;font-weight:600;letter-spacing:-.02em}
h2{margin:0 0 14px;font-size:20px;font-weight:600}
header p,footer,figcaption small{color:#959ca7}
header p{margin:6px 0 0}
nav{display:flex;flex-wrap:wrap;gap:8px;margin-top:22px}
nav a{padding:5px 14px;border:1px solid #31363e;border-radius:99px;color:inherit;text-decoration:none}
nav a:hover{background:#22262c}
section{margin-top:40px;padding-top:28px;border-top:1px solid #262a31}
.views{display:grid;grid-template-columns:repeat(var(--columns),minmax(0,1fr));gap:22px 18px}
figure{margin:0}
label{display:block;aspect-ratio:var(--aspect);cursor:zoom-in}
input{position:absolute;opacity:0}
img{display:block;width:100%;border-radius:8px}
input:focus-visible+img{outline:2px solid #7fb2ff}
input:checked+img{position:fixed;inset:0;z-index:1;height:100%;padding:3vmin;border-radius:0;object-fit:contain;background:#000e;cursor:zoom-out}
figcaption{display:flex;flex-wrap:wrap;justify-content:space-between;gap:0 12px;margin-top:8px;overflow-wrap:anywhere}
figcaption em{flex-basis:100%;color:#ffb454;font-size:13px;font-style:normal}
footer{margin-top:48px;font-size:13px}
@media(max-width:760px){body{padding:28px 16px}.views{grid-template-columns:1fr}}
@media print{:root{color-scheme:light}body{padding:0;background:#fff;color:#000}nav{display:none}section{break-inside:avoid}}`;

/** One file with its pictures inside, to send on as it is. Written piece by piece, since it can be large. */
export async function writeReviewPage(
  file: string,
  { title, scene, width, height, images }: Page,
): Promise<void> {
  const variants = [...groupBy(images, ({ variant }) => variant)];
  const views = unique(images.map(({ view }) => view)).length;
  const facts = [
    scene,
    count(variants.length, "variant"),
    count(views, "view"),
    `${width} × ${height}`,
    new Date().toISOString().slice(0, 10),
  ];
  const columns = views <= 2 || views === 4 ? 2 : 3;
  writeFileSync(
    file,
    `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none';img-src data:;style-src 'unsafe-inline'">
<title>${text(title)}</title><style>${STYLE}</style>
<body style="--columns:${columns};--aspect:${width}/${height}"><header><h1>${text(title)}</h1><p>${text(facts.filter(Boolean).join(" · "))}</p>
<nav>${variants.map(([variant], index) => `<a href="#v${index}">${text(variant)}</a>`).join("")}</nav></header>`,
  );
  for (const [index, [variant, pictures]] of variants.entries()) {
    appendFileSync(file, `\n<section id="v${index}"><h2>${text(variant)}</h2><div class="views">`);
    const copies = await Promise.all(pictures.map((picture) => asJpeg(picture.path, 1920)));
    for (const [at, { file: name, view, notes }] of pictures.entries()) {
      appendFileSync(
        file,
        `\n<figure><label><input type="checkbox" aria-label="Enlarge"><img alt="${text(`${variant}, ${view}`)}" src="data:image/jpeg;base64,${copies[at]?.toString("base64")}"></label>
<figcaption>${text(view)}<small>${text(name)}</small>${notes.map((note) => `<em>${text(note)}</em>`).join("")}</figcaption></figure>`,
      );
    }
    appendFileSync(file, "</div></section>");
  }
  appendFileSync(
    file,
    "\n<footer>Click a picture to enlarge it. The full-size files carry the names shown.</footer></html>\n",
  );
}
