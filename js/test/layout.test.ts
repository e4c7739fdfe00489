import { posix } from "node:path";
import { expect, it } from "vitest";

const sources = import.meta.glob<string>("../src/**/*.ts", { query: "?raw", import: "default", eager: true });

/** Each folder of `src`, and the other folders that it imports from. */
function importsByFolder(): Map<string, Set<string>> {
  const imports = new Map<string, Set<string>>();
  for (const [file, text] of Object.entries(sources)) {
    const folder = posix.dirname(posix.relative("../src", file));
    for (const [, path] of text.matchAll(/from "(\.[^"]*)"/g)) {
      const other = posix.dirname(posix.join(folder, path));
      if (other !== folder) imports.set(folder, (imports.get(folder) ?? new Set<string>()).add(other));
    }
  }
  return imports;
}

// The linter refuses cycles among files, but knows nothing of folders.
it("has no import cycle among folders", () => {
  const imports = importsByFolder();
  const visit = (folder: string, route: string[]): void => {
    expect(route, `${[...route, folder].join(" → ")}`).not.toContain(folder);
    for (const next of imports.get(folder) ?? []) visit(next, [...route, folder]);
  };
  expect(imports.get("hosts")).toContain("views");
  for (const folder of imports.keys()) visit(folder, []);
});
