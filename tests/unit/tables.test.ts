import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import papa from "papaparse";
import { afterEach, expect, test } from "vitest";
import writeWorkbook from "write-excel-file/node";
import type { Settings } from "../../src/config/settings.ts";
import { contentsOf } from "../../src/lib/tables/contents.ts";
import { gridsOfText } from "../../src/lib/tables/grid.ts";
import { tableIn } from "../../src/lib/tables/table.ts";
import { gridsOfWorkbook } from "../../src/lib/tables/workbook.ts";
import { nameTokens } from "../../src/lib/tokens.ts";
import { MATERIAL_COLUMNS } from "../../src/macros/tables/materials.ts";
import { tablesNamedIn } from "../../src/router/goals/tables.ts";
import { readTable } from "../../src/tool/tables.ts";
import { cleanUp, tempFolder } from "../support/cleanup.ts";
import { type SheetSpec, STRUCK, workbook } from "../support/workbooks.ts";

afterEach(cleanUp);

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
    const text = papa.unparse(lines as string[][], format);
    const table = await read(mark + text);
    expect(contentsOf(await gridsOfText(text)).rows.map(({ cells }) => cells)).toEqual(rows);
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

test("only_rows keeps rows by values as people type them, and names what there is", async () => {
  const text =
    "Part,Material,Status,Side\nRoof,Clay, To  Do,L\nHood,,done,L\nDoor,Clay,to do,R\nSill,Clay,,R";
  const parts = async (only_rows: object) => flat(await read(text, { only_rows })).map(([, part]) => part);
  expect(await parts({ " STATUS": "to do " })).toEqual(["Roof", "Door"]);
  expect(await parts({ Status: ["to do", ""], Side: "r" })).toEqual(["Door", "Sill"]);
  expect((await read(text, { only_rows: { Status: "to do" } })).problems).toEqual([]);
  await expect(parts({ State: "done" })).rejects.toThrow("Its columns are Part, Material, Status, Side.");
  await expect(parts({ Status: ["done", "open"] })).rejects.toThrow(
    "'open'. Its values are To  Do, done, (empty).",
  );
  await expect(parts({ Status: "done", Side: "R" })).rejects.toThrow("no row has them together");
  expect((await read(text)).notes.join()).toContain("Status (To  Do, done, (empty)), Side (L, R).");
  const shifted = await read(`${text}\nTrim, left,Clay,done,L`, { only_rows: { Side: "R" } });
  expect(shifted.problems).toMatchObject([{ row: 6 }]);
});

test("except_rows leaves rows out, alone or beside only_rows, and refuses a value that no row has", async () => {
  const text = "Part,Material,Side\nRoof,Clay,L\nHood,Clay,L\nDoor,Clay,R";
  const parts = async (filters: object) => flat(await read(text, filters)).map(([, part]) => part);
  expect(await parts({ except_rows: { Part: "hood" } })).toEqual(["Roof", "Door"]);
  expect(await parts({ only_rows: { Side: "L" }, except_rows: { Part: ["Roof", "Door"] } })).toEqual([
    "Hood",
  ]);
  await expect(parts({ except_rows: { Part: "Hod" } })).rejects.toThrow(
    "except_rows: no row has the Part 'Hod'",
  );
  await expect(parts({ except_rows: { Material: "Clay" } })).rejects.toThrow("no rows to use");
});

test("a table is shown without known headers", async () => {
  const shown = async (text: string) => contentsOf(await gridsOfText(text));
  expect(await shown("Project:;K7\n\nNr;Teil;\n007;Dach, links;x\n008;Tür;")).toEqual({
    columns: ["Nr", "Teil", "column C"],
    rows: [
      { row: 4, cells: ["007", "Dach, links", "x"] },
      { row: 5, cells: ["008", "Tür", ""] },
    ],
    notes: ["Titles or remarks: A1 'Project:', B1 'K7'."],
  });
  expect((await shown("| A | B |\n|---|---|\n| 1 | 2 |")).rows).toEqual([{ row: 3, cells: ["1", "2"] }]);
  expect((await shown("Part\nRoof\nHood")).rows).toHaveLength(2);
});

test("a goal's table is previewed within a budget, and only from the input folder", async () => {
  const [folder, other] = [tempFolder(), tempFolder()];
  const settings = { VRED_ALLOWED_INPUT_DIR: folder, VRED_ALLOWED_OUTPUT_DIR: other } as Settings;
  const named = (goal: string) => tablesNamedIn(goal, { settings }, 100);
  writeFileSync(join(folder, "Press status.csv"), `File,Status\n${"press_01,retake\n".repeat(300)}`);
  writeFileSync(join(folder, "huge.csv"), "a,b\n".repeat(100_000));
  writeFileSync(join(folder, "broken.xlsx"), "a,b");
  writeFileSync(join(other, "private.csv"), "a,b\n1,2");
  for (const goal of ["see 'press status.csv'.", "このPress status.csvの", `${folder}/Press status.csv`]) {
    const tables = await named(goal);
    expect(tables).toMatchObject([{ total: 300, columns: ["File", "Status"] }]);
    expect(tables?.[0]?.rows).toContainEqual(["press_01", "retake"]);
    expect(nameTokens(tables)).toBeLessThanOrEqual(100);
  }
  expect(await named("huge.csv")).toMatchObject([{ notes: [expect.stringContaining("too large")] }]);
  for (const goal of ["broken.xlsx", "not_huge.csv", "old/huge.csv", `${other}/private.csv`, "\0.csv"])
    expect(await named(goal)).toBeUndefined();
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

const HEADER = ["Part", "Material"];
const readSheet = async (sheet: SheetSpec, more = {}) => read(await workbook(sheet), more, "t.xlsx");

test("a merged cell counts for every row that it covers, and a heading for none", async () => {
  const table = await readSheet({
    rows: [HEADER, [], ["EXTERIOR"], ["Hood", "Clay"], ["Roof"], ["Body", "Chrome"], []],
    merges: ["A1:A2", "B1:B2", "A3:B3", "B4:B5", "A6:A7", "B6:B7"],
  });
  expect(flat(table)).toEqual([
    [4, "Hood", "Clay"],
    [5, "Roof", "Clay"],
    [6, "Body", "Chrome"],
  ]);
  expect([table.problems, table.notes]).toEqual([[], [expect.stringContaining("A3 'EXTERIOR'")]]);

  const wide = await readSheet({
    rows: [
      [...HEADER, null],
      ["Hood", "Clay"],
      ["Roof", null, "Clay"],
      ["Body", "Clay", "Chrome"],
    ],
    merges: ["B1:C1", "B2:C2"],
  });
  expect(flat(wide)).toEqual([
    [2, "Hood", "Clay"],
    [3, "Roof", "Clay"],
  ]);
  expect(wide.problems).toEqual([{ row: 4, problem: "It has more than one material: Clay, Chrome." }]);
});

test("a row that only lacks a cell is refused, and not taken for a remark", async () => {
  const { problems, notes } = await read(
    "Part,Material\nRoof,Clay\nLeft door trim,\n\nHood,\nChecked by design",
  );
  expect([problems.map(({ row }) => row), notes]).toEqual([[3, 5], [expect.stringContaining("A6 'Checked")]]);
});

test("hidden and struck cells are taken or left only as the user says", async () => {
  const sheet = {
    rows: [HEADER, ["Mirror", "Chrome"], ["Roof", "Clay"], ["Hood", "Clay"]],
    hiddenRows: [3],
    cells: { A4: STRUCK },
  };
  await expect(readSheet(sheet)).rejects.toMatchObject({
    message: expect.stringMatching(/rows: 3.*rows: 4.*hidden_cells and struck_rows/),
    details: { rows: [3, 4] },
  });
  const some = await readSheet(sheet, { hidden_cells: "use", struck_rows: "skip" });
  expect(some.rows.map(({ row }) => row)).toEqual([2, 3]);
  expect(some.notes).toEqual(["Hidden or filtered rows used: 3.", "Struck-through rows skipped: 4."]);
  const others = await readSheet(sheet, { hidden_cells: "skip", struck_rows: "use" });
  expect(others.rows.map(({ row }) => row)).toEqual([2, 4]);

  const rows = [HEADER, ["Roof", "Clay"]];
  await expect(readSheet({ rows, hiddenColumns: [2] })).rejects.toThrow("Hidden columns: Material");
  const richText = [{ text: "Hood ", font: STRUCK.style.font }, { text: "Roof" }];
  expect((await readSheet({ rows, cells: { A2: { richText } } })).problems[0]?.problem).toContain(
    "Part of A2",
  );
});

test("formulas count by their values, and numbers as the sheet shows them", async () => {
  const rows = [HEADER, [null, "Clay"], ["Roof", null]];
  await expect(readSheet({ rows, cells: { A2: { formula: "E1" }, B3: { formula: "B2" } } })).rejects.toThrow(
    "without values: A2, B3. Open the file in Excel and save it",
  );
  const numbers = {
    rows: [HEADER, [40.1, "Clay"], [0.1 + 0.2, "Clay"], ["Roof", "#N/A"], ["Hood", null]],
    cells: { A2: { style: { numFmt: "0000.00" } }, B5: { formula: "B2", formulaResult: "Clay" } },
  };
  const table = await readSheet(numbers);
  expect(flat(table)).toEqual([
    [2, "0040.10", "Clay"],
    [3, "0.3", "Clay"],
    [5, "Hood", "Clay"],
  ]);
  expect(table.notes.join()).toContain("A2 '0040.10' (stored as 40.1)");
  expect(table.problems).toEqual([{ row: 4, problem: expect.stringContaining("B4 shows the error #N/A") }]);

  const grids = await gridsOfWorkbook(await workbook(numbers), "t.xlsx");
  const { rows: quantities } = tableIn(grids, { gap: { headers: ["part"], numeric: true } }, {});
  expect(quantities[0]?.cells.gap).toEqual(["40.1"]);
});

test("titles, remarks, other columns and other sheets are named", async () => {
  const rows = [["Trim list"], HEADER, ["Roof", "Clay", null, "ask first"], [], ["Approved on Monday"]];
  const book = await workbook({ rows }, { name: "Old", hidden: true, rows }, { name: "Blank", rows: [] });
  const table = await read(book, {}, "t.xlsx");
  expect([flat(table), table.problems]).toEqual([[[3, "Roof", "Clay"]], []]);
  expect(table.notes.join(" ")).toMatch(
    /column D.*A1 'Trim list', A5 'Approved on Monday'.*Old \(hidden\)\.$/,
  );
});

test("every filled cell is used, in a refused row, or named", async () => {
  const marks = fc.array(fc.array(fc.boolean(), { maxLength: 4 }), { maxLength: 5 });
  const holds = fc.asyncProperty(marks, fc.nat(2), fc.boolean(), async (isFilled, above, asText) => {
    const body = isFilled.map((cells, row) => cells.map((on, at) => (on ? `c${row}_${at}` : "")));
    const rows = [...body.slice(0, above), HEADER, ["Roof", "Clay"], ...body.slice(above)];
    const table = await (asText ? read(rows.map((row) => row.join(";")).join("\n")) : readSheet({ rows }));
    const told = JSON.stringify([table.rows, table.notes]);
    const lost = rows.flatMap((cells, row) =>
      table.problems.some((problem) => problem.row === row + 1) || cells === HEADER
        ? []
        : cells.filter((text, at) => !told.includes(text) && !told.includes(`column ${"ABCD"[at]}`)),
    );
    expect(lost).toEqual([]);
  });
  await fc.assert(holds, { seed: 3, numRuns: 120 });
});
