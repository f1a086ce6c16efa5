/** Takes the README's picture of a review page: npx tsx scripts/page-picture.ts REVIEW.html OUT.png [WIDTH HEIGHT] */
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [review, path, width = "1440", height = "1080"] = process.argv.slice(2);
if (!review || !path)
  throw new Error("Give the review.html that `npm run demo` names, and a PNG file to write.");

const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage({ viewport: { width: Number(width), height: Number(height) } });
  await page.goto(pathToFileURL(review).href);
  await page.locator("#image-a").click();
  await page.keyboard.type("Carry this line further into the door.");
  await page.locator("#favourite").click();
  await page.evaluate("scrollTo(0, 0)");
  await page.screenshot({ path });
} finally {
  await browser.close();
}
