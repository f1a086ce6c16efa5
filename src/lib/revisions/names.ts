/** What the names and metadata of CAD parts say of their identity. */

const FILE_ENDING =
  /\.(catpart|catproduct|sldprt|sldasm|prt|asm|jt|ste?p|ige?s|wire|fbx|obj|gltf|glb|osb|vpb)$/;
/** `_RevB`, ` (rev 2)`, `-v3`, `_r02` and `/A;1`, but not the sides `_R` and `_RL`. */
const REVISION =
  /([\s_.(-]{1,3}(rev(ision)?[\s_.-]?([a-z]{1,2}|\d+)|(v|ver|r)\.?\d+(\.\d+)?)\)?|(\/\w{1,3})?;\d+)$/;
const NUMBER_KEY = /^(db)?(part|item|teile?|sach)(number|num|no|nr|nummer|id)$|^pn$/;
const NUMBER_IN_NAME = /^([a-z0-9]{0,4}[.-]?\d{5,}[a-z]{0,2})[_ ]/;

export function withoutRevision(name: string): string {
  return name.trim().toLowerCase().replace(FILE_ENDING, "").replace(REVISION, "");
}

/** Also without a short ending such as `_B` or `.2`, which may be a revision, a side or a counter. */
export function stemOf(name: string): string {
  return withoutRevision(name).replace(/[\s_.-]([a-z]{1,2}|\d{1,3})$/, "");
}

export function partNumberOf(name: string, metadata: { key: string; value: unknown }[]): string | undefined {
  const entry = metadata.find(({ key }) => NUMBER_KEY.test(key.toLowerCase().replace(/[^a-z]/g, "")));
  return withoutRevision(String(entry?.value ?? "")) || name.toLowerCase().match(NUMBER_IN_NAME)?.[1];
}
