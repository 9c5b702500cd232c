// Fills build/ with what the .vsix carries: the bundle, the licences of what is in it, and the wheel.

import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

rmSync("build", { recursive: true, force: true });
mkdirSync("dist", { recursive: true });

const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "build/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  external: ["vscode"],
  metafile: true,
});

const packageOf = (file) => file.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [];
const notices = [...new Set(Object.keys(metafile.inputs).flatMap(packageOf))].flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => /^licen[cs]e/i.test(name))
    .map((name) => `${folder.split("node_modules/").pop()}\n\n${readFileSync(`${folder}/${name}`, "utf8")}`),
);
writeFileSync("build/third-party-licences.txt", notices.join("\n\n"));
copyFileSync("../../LICENSE", "LICENSE");

const python =
  ["../../.venv/bin/python", "../../.venv/Scripts/python.exe"].find(existsSync) ??
  (process.platform === "win32" ? "python" : "python3");
execFileSync(python, ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", "build", "../.."], {
  stdio: "inherit",
});
