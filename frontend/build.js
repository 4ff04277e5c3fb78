// Bundles src/ into annotator/static/app/. With --clean, files of earlier builds go first.
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const outdir = fileURLToPath(new URL("../annotator/static/app", import.meta.url));
const { outputFiles, metafile } = await build({
  absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
  entryPoints: ["src/main.tsx"],
  outdir,
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: ["chrome111", "firefox125", "safari16.4"],
  metafile: true,
  write: false,
}).catch(() => process.exit(1));

if (process.argv.includes("--clean")) rmSync(outdir, { recursive: true, force: true });
mkdirSync(outdir, { recursive: true });

// main.css already holds the styles of every page. A running server must never read half a
// file, nor a main.js whose chunks are not there yet.
const isMain = (file) => basename(file.path).startsWith("main.");
const chunks = outputFiles.filter((file) => !isMain(file) && file.path.endsWith(".js"));
for (const file of [...chunks, ...outputFiles.filter(isMain)]) {
  const partial = `${file.path}.${process.pid}`;
  writeFileSync(partial, file.contents);
  renameSync(partial, file.path);
}

const scripts = Object.entries(metafile.outputs).filter(([path]) => path.endsWith(".js"));
const bytes = scripts.reduce((sum, [, output]) => sum + output.bytes, 0);
console.log(`Built ${scripts.length} scripts, ${Math.ceil(bytes / 1000)} KB in all.`);
