/** VRED may run on Windows while the server does not. */
export function sceneName(file: string): string {
  return file.split(/[\\/]/).at(-1) || "Untitled";
}
