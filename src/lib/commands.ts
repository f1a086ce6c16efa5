/** Other programs' command lines and failures. */

function quoted(word: string): string {
  if (/^[\w./:=@-]+$/.test(word)) return word;
  return process.platform === "win32" ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
}

/** As a user can paste it into a shell. */
export function shellCommand(words: string[]): string {
  return words.map(quoted).join(" ");
}

/** The end of what a failed command printed. */
export function failureOutput(error: unknown): string {
  const { stderr, stdout, message } = error as Record<string, string | undefined>;
  return (stderr?.trim() || stdout?.trim() || message || "").slice(-500);
}
