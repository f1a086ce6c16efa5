import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, type Page } from "playwright-core";
import sharp from "sharp";
import { beforeAll, expect, test } from "vitest";
import { type Agent, onCleanup, type Simulator, studio, tempFolder } from "../support/studio.ts";

const NAMES = {
  "Carmine Candy": "深紅のメタリック",
  "Lagoon Blue": "Синяя лагуна",
  "Aero Wheels": "جنوط رياضية",
};
const TITLE = "MY27 <Board> & 取締役会";
const LOGO = `<svg xmlns="http://www.w3.org/2000/svg" width="120" height="40"><circle cx="20" cy="20" r="20" fill="#0f0"/><rect x="50" y="12" width="70" height="16" fill="#0f0"/></svg>`;

let vred: Simulator;
let agent: Agent;
let review: any;
let slides: number;

beforeAll(async () => {
  const logo = join(tempFolder(), "logo.svg");
  writeFileSync(logo, LOGO);
  ({ vred, agent } = await studio({ env: { VRED_BRAND_LOGO: logo, VRED_BRAND_BACKGROUND: "#102030" } }));
  for (const [old, name] of Object.entries(NAMES))
    await vred.py(`vrVariantService.findVariantSet(${JSON.stringify(old)}).setName(${JSON.stringify(name)})`);
  review = await agent.call("stage_variant_review", {
    variant_groups: ["Paint", "Wheels"],
    viewpoints: ["Hero", "left"],
    title: TITLE,
    width: 640,
    height: 360,
    deliver: ["pptx", "pdf"],
  });
  slides = 1 + Math.ceil(review.total / 12) + review.total;
});

const run = (program: string, ...args: string[]) =>
  execFileSync(program, args, { encoding: "utf8", stdio: "pipe" });

async function checkSlides(pdf: string) {
  const pages = run("pdftotext", pdf, "-").split("\f").slice(0, -1);
  expect(pages).toHaveLength(slides);
  expect(pages[0]!.replace(/\s/g, "")).toContain(TITLE.replace(/\s/g, ""));
  expect(pages[1]).toContain("Overview");
  for (const name of Object.values(NAMES)) expect(pages.slice(3).join("")).toContain(name);
  const folder = tempFolder();
  run("pdftoppm", "-png", "-r", "72", "-f", `${slides}`, pdf, join(folder, "slide"));
  const last = sharp(join(folder, readdirSync(folder)[0]!));
  const { data, info } = await last.removeAlpha().raw().toBuffer({ resolveWithObject: true });
  const pixel = (x: number, y: number) => [...data.subarray(3 * (y * info.width + x)).subarray(0, 3)];
  expect(pixel(5, 5)).toEqual([16, 32, 48]);
  expect(pixel(480, 250)).not.toEqual([16, 32, 48]);
  expect(pixel(850, 497)[1]).toBeGreaterThan(240);
}

test("the PDF has its captions as text in every script, the logo and the colours", async () => {
  await checkSlides(review.pdf);
});

test("LibreOffice shows the same from the deck", async () => {
  const folder = tempFolder();
  const profile = `-env:UserInstallation=${pathToFileURL(tempFolder())}`;
  run("soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", folder, review.pptx);
  await checkSlides(join(folder, "review.pdf"));
});

test("a letter that no font has is refused before the first image", async () => {
  const before = readdirSync(join(vred.home, "output"));
  const args = { variant_sets: [], viewpoints: ["Hero"], title: "Review \u{10FFF0}", deliver: ["pdf"] };
  expect((await agent.fail("stage_variant_review", args)).message).toContain("U+10FFF0");
  expect(readdirSync(join(vred.home, "output"))).toEqual(before);
});

async function openPage(options: object = {}): Promise<Page> {
  const browser = await chromium.launch({ executablePath: run("which", "chromium").trim() });
  onCleanup(() => browser.close());
  const page = await browser.newPage({ offline: true, ...options });
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  onCleanup(() => expect(errors).toEqual([]));
  await page.goto(pathToFileURL(review.report).href);
  return page;
}

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const shown = (page: Page, side: string) => page.locator(`#image-${side}`).getAttribute("alt");

test("the page picks, compares and goes full screen", async () => {
  const page = await openPage();
  expect(await page.locator("#pickers legend").allTextContents()).toEqual(["Paint", "Wheels", "View"]);
  for (const name of [NAMES["Lagoon Blue"], NAMES["Aero Wheels"], "Left"]) await button(page, name).click();
  const picked = `${NAMES["Lagoon Blue"]} + ${NAMES["Aero Wheels"]}, Left`;
  expect(await shown(page, "a")).toBe(picked);
  await expect.poll(() => page.locator("#image-a").evaluate((image: any) => image.naturalWidth)).toBe(640);

  const boxes = () => Promise.all(["a", "b"].map((side) => page.locator(`#image-${side}`).boundingBox()));
  await button(page, "Side by side").click();
  const [left, right] = await boxes();
  expect(right!.x).toBeGreaterThan(left!.x + left!.width);
  await page.locator("#other").selectOption({ index: 0 });
  await button(page, "Swap").click();
  expect(await shown(page, "b")).toBe(picked);
  await button(page, "Wipe").click();
  const [below, above] = await boxes();
  expect(above).toEqual(below);
  await page.locator("#wipe").press("Home");
  expect(await page.locator("#frame-b").evaluate((frame) => getComputedStyle(frame).clipPath)).toContain(
    "0%",
  );
  await button(page, "Full screen").click();
  await expect.poll(() => page.evaluate(() => document.fullscreenElement?.id)).toBe("viewer");
});

test("feedback given by keyboard survives a reload, stays text, and is collected from its file", async () => {
  const page = await openPage();
  const text = "<img src=x onerror=alert(1)> fix this seam";
  for (const key of ["ArrowRight", "s", "r", "Shift+ArrowLeft", "Enter"]) await page.keyboard.press(key);
  await page.keyboard.type(text);
  await page.getByLabel("Your name").fill("Design");
  await page.reload();
  await page.keyboard.press("ArrowRight");
  expect(await page.getByLabel("Remark 1", { exact: true }).inputValue()).toBe(text);
  expect(await page.locator("#favourite").getAttribute("aria-pressed")).toBe("true");

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Save feedback").press("Enter"),
  ]);
  const file = join(vred.home, "input", download.suggestedFilename());
  await download.saveAs(file);
  expect(JSON.parse(readFileSync(file, "utf8")).remarks).toMatchObject([{ x: 0.45, y: 0.5, text }]);
  const collected = await agent.call("collect_feedback", { annotate: true });
  expect(collected.images).toMatchObject([{ favourites: 1, remarks: [{ reviewer: "Design", text }] }]);
  expect(await vred.value("len(vrAnnotationService.getAnnotations())")).toBe(1);
});

test("on a phone nothing is wider than the screen, and a tap pins a remark", async () => {
  const page = await openPage({ viewport: { width: 375, height: 700 }, hasTouch: true, isMobile: true });
  await page.locator("#image-a").tap();
  expect(await page.locator(".pin").count()).toBe(1);
  await button(page, "Side by side").tap();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
});
