/** Other programs' command lines and failures. */

/** One argument, as a user can paste it into a shell. */
export function shellWord(word: string): string {
  if (/^[\w./:=@-]+$/.test(word)) return word;
  return process.platform === "win32" ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The end of what a failed command printed. */
export function failureOutput(error: unknown): string {
  const { stderr, stdout, message } = error as Record<string, string | undefined>;
  return (stderr?.trim() || stdout?.trim() || message || "").slice(-500);
}
