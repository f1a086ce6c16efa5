import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, studio, tempFolder } from "./support/studio.ts";

const PAGES = [
  ...readdirSync(join(ROOT, "_docs")).map((name) => `_docs/${name}`),
  ...readdirSync(ROOT),
].filter((name) => name.endsWith(".md"));
const textOf = (page: string) => readFileSync(join(ROOT, page), "utf8");

test.for(["reviews", "variants", "cad", "studio"])("the examples of %s.md run as written", async (page) => {
  const calls = [...textOf(`_docs/${page}.md`).matchAll(/```json call\n(.*?)```/gs)].map(([, json]) =>
    JSON.parse(json!),
  );
  expect(calls).not.toEqual([]);
  const env = {
    VRED_ALLOW_SAVE: "true",
    VRED_ALLOWED_SAVE_DIR: tempFolder(),
    VRED_ALLOW_LAUNCH: "true",
    VRED_EXECUTABLE: "simulator",
  };
  const { agent } = await studio({ scene: "studio", env });
  for (const call of calls) {
    let reply = await agent.call(call.name, call.arguments);
    while (reply.guided_flow_state?.current_step === "running")
      reply = await agent.run(reply.handoff.next_call);
    expect(reply.verified ?? reply.guided_flow_state.current_step, JSON.stringify(reply)).toBeOneOf([
      true,
      "completed",
    ]);
  }
});

test("every link in the manual leads to a file and a heading", () => {
  const anchorsOf = (page: string) =>
    [...textOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title!
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = PAGES.flatMap((page) =>
    [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      const isThere = existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor));
      return isThere ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
