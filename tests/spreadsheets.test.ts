import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import fc from "fast-check";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import papa from "papaparse";
import { expect, test } from "vitest";
import writeWorkbook from "write-excel-file/node";
import type { Settings } from "../src/config/settings.ts";
import { MATERIAL_COLUMNS } from "../src/macros/tables/materials.ts";
import { readTable } from "../src/macros/tables/table.ts";
import { ROOT, studio, tempFolder } from "./support/studio.ts";

const SMALL = { width: 160, height: 90 };

function read(content: string | Buffer, more = {}, table_path = "table.csv") {
  const folder = tempFolder();
  writeFileSync(join(folder, table_path), content);
  const settings = { VRED_ALLOWED_INPUT_DIR: folder, VRED_ALLOWED_OUTPUT_DIR: folder } as Settings;
  return readTable(settings, MATERIAL_COLUMNS, { table_path, ...more });
}
const flat = ({ rows }: Awaited<ReturnType<typeof read>>) =>
  rows.map(({ row, cells }) => [row, ...cells.pattern, ...cells.material]);

test("separators, a byte-order mark, case, empty rows and a title change nothing but the row numbers", async () => {
  const cell = fc.stringMatching(/^[A-Zü][a-z ,;|"*]{0,8}\d$/);
  const form = fc.record({
    rows: fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 4 }),
    delimiter: fc.constantFrom(",", ";", "\t"),
    newline: fc.constantFrom("\n", "\r\n", "\r"),
    mark: fc.constantFrom("", "\ufeff"),
    above: fc.constantFrom([], [["Material"]], [["Trim list, v2; final"], [""]]),
    header: fc.constantFrom(["Part", "Material"], [" PART NAME ", "materials"]),
    gap: fc.constantFrom([], [[""]], [["", ""]]),
  });
  const holds = fc.asyncProperty(form, async ({ rows, mark, above, header, gap, ...format }) => {
    const lines = [...above, header, ...rows.flatMap((row) => [...gap, row])];
    const table = await read(mark + papa.unparse(lines as string[][], format));
    expect(flat(table)).toEqual(rows.map((row) => [lines.indexOf(row) + 1, ...row]));
  });
  await fc.assert(holds, { seed: 7, numRuns: 150 });
  expect(flat(await read("```\n| Part | Material |\n|---|---|\n| Roof | Clay |\n```"))).toEqual([
    [4, "Roof", "Clay"],
  ]);
});

test("what is ambiguous or cannot be decoded is refused with its cause", async () => {
  await expect(read(Buffer.from("Part,Material\nTür,Clay", "latin1"))).rejects.toThrow(
    "not UTF-8 text (line 2)",
  );
  await expect(read(Buffer.from("Part,Material\nRoof,Clay", "utf16le"))).rejects.toThrow("not UTF-8");
  await expect(read('Part,Material\n"Roof,Clay\nHood,Clay')).rejects.toThrow("Row 2 has a quotation mark");
  await expect(read("Part,Material\n")).rejects.toThrow("no rows");
  await expect(read(`Part,Material\n${"a,b\n".repeat(5001)}`)).rejects.toThrow("at most 5000");
  await expect(read("Part,Material", {}, "table.xlsx")).rejects.toThrow("cannot be read as a workbook");
  expect((await read("Part,Material\nTrim, left,Clay")).problems[0]).toMatchObject({ row: 2 });

  const twoNames = "Name,Part,Material\nThe roof,Roof,Clay";
  await expect(read(twoNames)).rejects.toThrow("'Name' and 'Part' could each be pattern");
  const named = await read(twoNames, { columns: { pattern: "part" } });
  expect([flat(named), named.notes.join()]).toEqual([
    [[2, "Roof", "Clay"]],
    expect.stringContaining("not used: Name."),
  ]);
  const german = "Bauteil;Werkstoff\nDach;Ton";
  await expect(read(german)).rejects.toMatchObject({ details: { found: ["Bauteil", "Werkstoff"] } });
  expect(flat(await read(german, { columns: { pattern: "Bauteil", material: "Werkstoff" } }))).toEqual([
    [2, "Dach", "Ton"],
  ]);
});

test("a workbook keeps Excel's row numbers, and its sheet is never guessed", async () => {
  const date = { value: new Date(2027, 0, 2), format: "d-mmm" };
  const data = [[], [], [null, "Part", "Material"], [], [null, 10023, "Clay"], [null, date, "Clay"]];
  const sheets = [
    { sheet: "Cover", data: [["Concept GT"]] },
    { sheet: "Exterior", data },
  ];
  const book = await writeWorkbook(sheets).toBuffer();
  const table = await read(book, {}, "t.xlsx");
  expect([flat(table), table.problems.map(({ row }) => row)]).toEqual([[[5, "10023", "Clay"]], [6]]);

  const two = await writeWorkbook([
    ...sheets,
    {
      sheet: "Interior",
      data: [
        ["Part", "Material"],
        ["Seat", "Wool"],
      ],
    },
  ]).toBuffer();
  await expect(read(two, {}, "t.xlsx")).rejects.toMatchObject({
    details: { candidates: ["Exterior", "Interior"] },
  });
  expect(flat(await read(two, { sheet: "interior" }, "t.xlsx"))).toEqual([[2, "Seat", "Wool"]]);

  // A stray cell in the far corner would make a grid of billions.
  const files = unzipSync(book);
  const sheet = "xl/worksheets/sheet2.xml";
  const stray = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>';
  files[sheet] = strToU8(strFromU8(files[sheet]!).replace("</sheetData>", stray));
  await expect(read(Buffer.from(zipSync(files)), {}, "t.xlsx")).rejects.toThrow("XFD1048576");
});

test("a shot list gives the same images as a file, a workbook, rows and the review's own CSV", async () => {
  const { vred, agent } = await studio();
  const before = await vred.state();
  const review = (args: object) => agent.call("stage_variant_review", { ...SMALL, ...args });
  const filesOf = ({ images }: any) =>
    images.map(({ path }: any) => [basename(path), readFileSync(path, "base64")]);
  cpSync(`${ROOT}/examples/shot-list.csv`, `${vred.home}/input/shots.csv`);
  const first = await review({ table_path: "shots.csv" });
  const files = filesOf(first);
  expect(files.map(([name]: string[]) => name)).toEqual([
    "hero_red.png",
    "track_rear.png",
    "side_white.png",
    "doors.png",
  ]);
  expect(filesOf(await review({ table_path: first.csv }))).toEqual(files);

  const doors = {
    viewpoint: "three_quarter",
    variant_sets: ["Carmine Candy"],
    isolate: ["Door_L", "Door_R"],
  };
  const single = await agent.call("render_image", { ...doors, ...SMALL });
  expect(readFileSync(single.path, "base64")).toBe(files[3][1]);
  expect(filesOf(await review({ shots: [{ file: "doors.png", ...doors }] }))).toEqual([files[3]]);
  const data = [
    ["Bild", "Kamera", "Paint", "Trim"],
    ["track_rear", "rear detail", "lagoon blue", "Track Trim"],
  ];
  await writeWorkbook(data).toFile(`${vred.home}/input/shots.xlsx`);
  const columns = { file: "Bild", viewpoint: "Kamera", variant_sets: ["Paint", "Trim"] };
  expect(filesOf(await review({ table_path: "shots.xlsx", columns }))).toEqual([files[1]]);

  const table_text = `Monday\nFile\tView\tVariants\tIsolate\na\tHero\nb\tHeroe\nc\tfront\tPurple, Track Trim\n\nA\tfront\nd\ttop\t\tHandle\ne\ttop\t\tSpoiler`;
  const { details } = await agent.fail("stage_variant_review", { table_text });
  expect(details.rows).toEqual([4, 5, 7, 8, 9]);
  expect(details.problems[3].candidates).toEqual(["2:Car/1:Door_L/2:Handle", "2:Car/2:Door_R/2:Handle"]);
  expect((await agent.fail("stage_variant_review", { table_path: "../shots.csv" })).code).toBe(
    "PATH_NOT_ALLOWED",
  );
  expect(await vred.state()).toEqual(before);
});

test("a shot list may have a column for each variant group, and no set is dropped in silence", async () => {
  const { agent } = await studio();
  const review = (table_text: string) => agent.call("stage_variant_review", { ...SMALL, table_text });
  const { images, notes } = await review(
    "View;Colourway;WHEELS;Kit;Comment\nHero;Lagoon Blue;Aero Wheels;Track Trim;nice\n3/4 front;Glacier White;-;;Lagoon Blue",
  );
  expect(images.map(({ variant_sets }: any) => variant_sets)).toEqual([
    ["Lagoon Blue", "Aero Wheels", "Track Trim"],
    ["Glacier White"],
  ]);
  expect(notes).toEqual([expect.stringContaining("not used: Comment.")]);
  const { details } = await agent.fail("stage_variant_review", { table_text: "View,Paint\nHero,Blue" });
  expect(details.rows).toEqual([2]);
  const twoPaints = await review("View,Variants\nHero,Lagoon Blue + Glacier White");
  expect(twoPaints.images[0].warnings).toEqual([expect.stringContaining("'Lagoon Blue' sets is overridden")]);
});

test("names stay text in a review's CSV, and whole in a shot list", async () => {
  const names = ["=1+1", "@Home", 'Red, "Hot"; Grün'];
  const scene = {
    nodes: [{ name: "Box", box: [9, 9, 9] as const }],
    variantSets: names.map((name) => ({ name })),
  };
  const { agent } = await studio({ scene });
  const table_text = papa.unparse([["View", "Variant sets"], ...names.map((name) => ["front", name])]);
  const { csv } = await agent.call("stage_variant_review", { table_text, ...SMALL });
  const { data } = papa.parse<any>(readFileSync(csv, "utf8"), { header: true, skipEmptyLines: true });
  expect(data.map((row) => row["Variant sets"])).toEqual(["'=1+1", "'@Home", names[2]]);
});
