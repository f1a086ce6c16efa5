export function isWildcard(text: string): boolean {
  return /[*?]/.test(text);
}

/** A regular expression for a text in which only ? is special. */
export function sourceOf(text: string): string {
  return text.replace(/[\\^$.+*()[\]{}|]/g, "\\$&").replaceAll("?", ".");
}

/** Tests a whole name against a pattern with * and ?. It never backtracks, whatever the pattern. */
export function wildcardTest(pattern: string): (name: string) => boolean {
  const runs = pattern.split("*");
  const searches = runs.map((run, index) => {
    return new RegExp(
      `${index === 0 ? "^" : ""}${sourceOf(run)}${index === runs.length - 1 ? "$" : ""}`,
      "gsu",
    );
  });
  return (name) => {
    let at = 0;
    return searches.every((search) => {
      search.lastIndex = at;
      const isFound = search.test(name);
      at = search.lastIndex;
      return isFound;
    });
  };
}
