import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import papa from "papaparse";
import { expect, test } from "vitest";
import writeWorkbook from "write-excel-file/node";
import { HAS_VARIANT_SERVICE, ROOT, studio } from "./support/studio.ts";
import { type SheetSpec, STRUCK, workbook } from "./support/workbooks.ts";

const SMALL = { width: 160, height: 90 };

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
  expect(notes).toEqual([expect.stringContaining("not used: Comment (nice, Lagoon Blue).")]);
  const table_text = "View,Paint,Status\nHero,Lagoon Blue,Retake\nNowhere,Glacier White,approved";
  const only_rows = { status: "retake" };
  expect(await agent.call("stage_variant_review", { ...SMALL, table_text, only_rows })).toMatchObject({
    verified: true,
    total: 1,
    ...SMALL,
    scene_and_view_put_back: true,
    notes: ["only_rows left out 1 row of 2 (status: approved)."],
  });
  expect((await agent.fail("stage_variant_review", { only_rows })).message).toContain("table_path");
  expect(await agent.call("read_table", { table_text, limit: 1, cursor: "1" })).toMatchObject({
    columns: ["View", "Paint", "Status"],
    total: 2,
    rows: [{ row: 3, cells: ["Nowhere", "Glacier White", "approved"] }],
  });
  const sizes = { table_text: "Part,Size\nRim,19\nTyre,20", only_rows: { Size: 19 } };
  expect((await agent.call("read_table", sizes)).total).toBe(1);
  expect((await agent.fail("read_table", { table_path: "../shots.csv" })).code).toBe("PATH_NOT_ALLOWED");
  const { details } = await agent.fail("stage_variant_review", { table_text: "View,Paint\nHero,Blue" });
  expect(details.rows).toEqual([2]);
  const ticked = { table_text: "View,Lagoon Blue,Aero Wheels\nHero,x,\nleft,,x" };
  expect((await agent.fail("stage_variant_review", ticked)).message).toMatch(
    /'Lagoon Blue'.*'x' are not read/,
  );
  const twoPaints = await review("View,Variants\nHero,Lagoon Blue + Glacier White");
  expect(twoPaints.images[0].warnings).toEqual([expect.stringContaining("'Lagoon Blue' sets is overridden")]);

  // An order sheet names choices and no views.
  await agent.call("edit_variant_set", { name: "Lagoon Blue", rename: "P_01" });
  const orders = {
    ...SMALL,
    table_text: "Orders\nNo,Paint\nA1.jpg,lagoon blue",
    viewpoints: ["Hero", "left"],
  };
  if (!HAS_VARIANT_SERVICE) {
    const { details } = await agent.fail("stage_variant_review", orders);
    return expect(details.problems[0].problem).toBe("No variant set is called 'lagoon blue'.");
  }
  const ordered = await agent.call("stage_variant_review", { ...orders, columns: { file: "No" } });
  expect(ordered.images.map(({ path, variant_sets }: any) => [basename(path), ...variant_sets])).toEqual([
    ["A1__Hero.jpg", "P_01"],
    ["A1__left.jpg", "P_01"],
  ]);
  expect(ordered.warnings).toEqual([expect.stringContaining("'lagoon blue' is taken as the set P_01")]);
  expect(readFileSync(ordered.report, "utf8")).toContain(
    '"title":"Lagoon Blue (P_01)","caption":"A1 · Left"',
  );
  const preview = (args: object) => agent.call("stage_variant_review", { ...args, dry_run: true });
  expect((await preview(orders)).total).toBe(2);
  const shots = [{ file: "a" }, { file: "b", viewpoint: "top" }];
  expect((await preview({ shots, viewpoints: orders.viewpoints })).total).toBe(3);
  const headless = { ...orders, table_text: "A1,P_01\nA2,P_01" };
  expect((await agent.fail("stage_variant_review", headless)).message).toContain("No header row");
  await agent.call("edit_variant_set", {
    name: "P_02",
    create: true,
    set: [{ material: "Paint", choice: "Lagoon Blue" }],
  });
  expect(await agent.fail("render_image", { variant_sets: ["Lagoon Blue"] })).toMatchObject({
    code: "AMBIGUOUS_NAME",
    details: { candidates: ["P_01", "P_02"] },
  });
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

test("merged, hidden and struck cells give the images and materials that the sheet shows", async () => {
  const { vred, agent } = await studio();
  mkdirSync(`${vred.home}/input`, { recursive: true });
  const saved = async (sheet: SheetSpec) => {
    writeFileSync(`${vred.home}/input/table.xlsx`, await workbook(sheet));
    return { table_path: "table.xlsx" };
  };
  const review = async (table: object) => {
    const { images, notes } = await agent.call("stage_variant_review", { ...SMALL, ...table });
    return { notes, shots: images.map(({ viewpoint, variant_sets }: any) => [viewpoint, ...variant_sets]) };
  };
  const rows = [
    ["View", "Variant sets", null, "Trim"],
    ["STUDIO"],
    ["front", "Lagoon Blue", "Aero Wheels", "Track Trim"],
    [null, "Glacier White"],
    ["rear", null, "Sport Wheels"],
  ];
  expect(await review(await saved({ rows, merges: ["B1:C1", "A2:D2", "A3:A4", "B4:B5", "D3:D4"] }))).toEqual({
    notes: expect.arrayContaining([expect.stringContaining("A2 'STUDIO'")]),
    shots: [
      ["front", "Lagoon Blue", "Aero Wheels", "Track Trim"],
      ["front", "Glacier White", "Track Trim"],
      ["rear", "Glacier White", "Sport Wheels"],
    ],
  });
  const table_text = "View,Variants,\nHero,Lagoon Blue、Aero Wheels,Track Trim";
  expect((await review({ table_text })).shots).toEqual([
    ["Hero", "Lagoon Blue", "Aero Wheels", "Track Trim"],
  ]);

  const before = await vred.state();
  const materials = await saved({
    rows: [
      ["Part", "Material"],
      ["Chassis", "Clay"],
      ["Roof", "Clay"],
      ["Hood", "Clay"],
    ],
    hiddenRows: [3],
    cells: { B4: STRUCK },
  });
  expect((await agent.fail("assign_materials", { ...materials, skip_bad_rows: true })).details.rows).toEqual([
    3, 4,
  ]);
  expect(await vred.state()).toEqual(before);
  const reply = await agent.call("assign_materials", {
    ...materials,
    hidden_cells: "use",
    struck_rows: "skip",
  });
  expect(JSON.stringify(reply)).toMatch(/Struck-through rows skipped: 4.*"changes"/);
  const truth = await vred.value('[node(n).getMaterial().getName() for n in ("Chassis", "Roof", "Hood")]');
  expect(truth).toEqual(["Clay", "Clay", "Paint"]);
});
