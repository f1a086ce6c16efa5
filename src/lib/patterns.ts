/** Tests a whole name against a pattern with * and ?. It never backtracks, whatever the pattern. */
export function wildcardTest(pattern: string): (name: string) => boolean {
  const runs = pattern.split("*");
  const searches = runs.map((run, index) => {
    const literal = run.replace(/[\\^$.+()[\]{}|]/g, "\\$&").replaceAll("?", ".");
    return new RegExp(`${index === 0 ? "^" : ""}${literal}${index === runs.length - 1 ? "$" : ""}`, "gsu");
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
