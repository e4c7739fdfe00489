/** Bundles each host, with the licence of every package that is in its bundle. `--watch` goes on doing so. */

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { context } from "esbuild";
import { mesh } from "topojson-client";

const OUT = "../clusterwidgets/static";

function noticeOf(folder) {
  const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  if (!licence) throw new Error(`${name} is bundled, and has no licence file.`);
  return `${name} ${version}\n\n${readFileSync(join(folder, licence), "utf8").trim()}`;
}

function noticesFor(inputs) {
  const bundled = Object.keys(inputs).filter((file) => inputs[file].bytesInOutput > 0);
  const folders = bundled.map((file) => file.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0]);
  if (!folders.some(Boolean)) return "";
  const own = `clusterwidgets\n\n${readFileSync("../LICENSE", "utf8").trim()}`;
  const notices = [own, ...[...new Set(folders)].filter(Boolean).sort().map(noticeOf)].join("\n\n---\n\n");
  // Nothing in it may end the comment, or the script element of a saved page.
  return `/*! Licences\n\n${notices.replaceAll("\r", "").replace(/([*<])(?=[/!])/g, "$1 ")}\n*/\n`;
}

function writeWithNotices({ errors, metafile, outputFiles }) {
  if (errors.length) return;
  mkdirSync(OUT, { recursive: true });
  for (const { path, text } of outputFiles) {
    const { inputs } = metafile.outputs[relative(".", path).replaceAll("\\", "/")];
    writeFileSync(path, text + noticesFor(inputs));
  }
}

/** Natural Earth's coasts and borders, which are in the public domain, as lines of degrees. */
function writeWorld() {
  const atlas = JSON.parse(readFileSync("node_modules/world-atlas/countries-50m.json", "utf8"));
  const lines = mesh(atlas, atlas.objects.countries).coordinates.map((line) =>
    line.flat().map((degrees) => Math.round(100 * degrees)),
  );
  mkdirSync(OUT, { recursive: true });
  const source = `Made with Natural Earth, by way of ${noticeOf("node_modules/world-atlas")}`;
  writeFileSync(join(OUT, "world.json"), JSON.stringify({ source, unit: 0.01, lines }));
}

writeWorld();
const build = await context({
  entryPoints: {
    explorer: "src/hosts/anywidget.ts",
    standalone: "src/hosts/standalone.ts",
    headless: "src/hosts/headless.ts",
    loader: "src/hosts/loader.ts",
    dashboard: "src/hosts/dashboard.ts",
  },
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  loader: { ".css": "text" },
  outdir: OUT,
  logLevel: "warning",
  metafile: true,
  write: false,
  plugins: [{ name: "licences", setup: ({ onEnd }) => onEnd(writeWithNotices) }],
});

if (process.argv.includes("--watch")) {
  await build.watch();
  // `make dev` pipes JupyterLab in, so that the two end together.
  process.stdin.on("end", build.dispose).resume();
} else {
  await build.rebuild().catch(() => {
    process.exitCode = 1;
  });
  await build.dispose();
}
