/** The dialog and the panel on real Qt. VRED_PYTHON must have PySide6. SCREENSHOTS names a folder for pictures. */
import { join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { reloadBridge } from "../support/bridge.ts";
import { probeQuirks } from "../support/quirks.ts";
import { connect, type Simulator, startVred, tempFolder } from "../support/studio.ts";

const env = { QT_QPA_PLATFORM: "offscreen", VRED_CONFIRM: "always", VRED_MCP_WAIT_MS: "300" };
const PRELUDE = `
from simulator.window import window
Qt, Box = window.qt, window.widgets.QMessageBox
box = window.open_dialog()
`;
const run = (vred: Simulator, code: string) => vred.py(`${PRELUDE}${code}`);
const lift = (z: number) => ({ unique_path: "Hood", value: [0, 0, z], relative: true });

async function screenshot(vred: Simulator, widget: string, name: string) {
  const file = join(process.env.SCREENSHOTS ?? tempFolder(), `${name}.png`);
  await run(vred, `${widget}.grab().save(${JSON.stringify(file)})`);
  expect((await sharp(file).stats()).entropy).toBeGreaterThan(0.3);
}

test("the dialog and the panel work on PySide6", async () => {
  const vred = await startVred({ flags: ["--qt"], env });
  const agent = await connect({ profile: "llm-guided", env: vred.env });
  const goal = "Lift the <b>hood</b> & show the engine";
  const { flow_id } = (await agent.call("set_goal", { goal, macro: "manual" })).guided_flow_state;
  const call = (z: number) => ({ name: "set_node_translation", arguments: lift(z), flow_id });
  const ask = async (z: number) => {
    expect((await agent.fail("call_tool", call(z))).details.status).toBe("awaiting_confirmation");
    await expect.poll(() => vred.value("sim.dialog()")).toContain(goal);
  };

  await ask(100);
  const properties = [
    "not box.isModal()",
    "window.widgets.QApplication.activeModalWidget() is None",
    "box.textFormat() == Qt.TextFormat.PlainText",
    "box.defaultButton() is box.button(Box.StandardButton.No)",
  ];
  for (const property of properties) expect(await run(vred, `print(${property})`), property).toBe("True");
  await screenshot(vred, "box", "dialog");
  await vred.py("sim.answer(True)");
  expect((await agent.call("call_tool", call(100))).verified).toBe(true);

  const press = (key: string) => `sim.press_key("${key}")`;
  for (const [index, dismissal] of [press("Return"), press("Escape"), "box.close()"].entries()) {
    await ask(index + 1);
    await run(vred, dismissal);
    expect((await agent.fail("call_tool", call(index + 1))).details, dismissal).toEqual({ declined: true });
  }
  expect(await vred.value('node("Hood").getTranslation().z()')).toBe(100);

  await ask(9);
  await run(vred, "window.main.resize(520, 320)\nwindow.find('QCheckBox')[0].click()");
  await expect.poll(() => vred.value("sim.panel()")).toMatch(/Paused.*Hood/s);
  await screenshot(vred, "window.main", "panel");
  expect((await agent.fail("call_tool", call(10))).code).toBe("PAUSED");

  // A reload leaves one panel, still paused, and no dialog.
  await reloadBridge(vred);
  const switches = "print([each.isChecked() for each in window.find('QCheckBox')], box)";
  await expect.poll(() => run(vred, switches)).toBe("[True] None");

  // Without the plug-in's widget the panel is a dock, and it says why the bridge did not start.
  await run(
    vred,
    `import builtins, os, runpy, contextlib, simulator.plugins
del builtins.vred_mcp_plugin_widget
os.environ["VRED_BRIDGE_TOKEN"] = "short"
with contextlib.suppress(Exception): runpy.run_path(str(simulator.plugins._BRIDGE))`,
  );
  await expect.poll(() => vred.value("sim.panel()")).toMatch(/Not running. VRED_BRIDGE_TOKEN/);
  expect(await run(vred, "print(len(window.find('QDockWidget')))")).toBe("1");
});

test("selftest reads pictures and sees modal dialogs through PySide6", async () => {
  const quirks = "clipping-removes-other-side,render-shows-dialog";
  const vred = await startVred({ flags: ["--qt"], quirks, env: { QT_QPA_PLATFORM: "offscreen" } });
  const { found, truth, failed } = await probeQuirks(vred);
  expect([failed, truth]).toMatchObject([[], found]);
  expect(quirks.split(",").map((name) => found[name])).toEqual([true, true]);
});
