// Makes dist/: both WebAssembly modules with their JavaScript, and then the TypeScript.

import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";

const TARGET = "wasm32-unknown-unknown";
const MODULES = { runtime: ["--no-default-features"], full: [] };

process.chdir(join(import.meta.dirname, ".."));
const targetFolder = process.env.CARGO_TARGET_DIR ?? "target";

/**
 * @param {string} command
 * @param {string[]} words
 * @param {Record<string, string>} [variables]
 */
function run(command, words, variables) {
  execFileSync(command, words, { stdio: "inherit", env: { ...process.env, ...variables } });
}

function addTarget() {
  const folder = execFileSync("rustc", ["--print", "target-libdir", "--target", TARGET], {
    encoding: "utf8",
  });
  if (!existsSync(folder.trim())) run("rustup", ["target", "add", TARGET]);
}

/**
 * @param {string} name
 * @param {string[]} features
 */
function buildModule(name, features) {
  // A panic names its source file, which must not show the folders of whoever built it.
  const folders = [resolve("../.."), process.env.CARGO_HOME ?? join(homedir(), ".cargo")];
  const flags = ["-Ctarget-feature=+simd128", ...folders.map((folder) => `--remap-path-prefix=${folder}=`)];
  run("cargo", ["build", "--locked", "--release", "--target", TARGET, "-p", "waymesh-wasm", ...features], {
    CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f"),
  });
  const [built, file] = [
    join(targetFolder, TARGET, "release/waymesh_wasm.wasm"),
    `dist/wasm/${name}_bg.wasm`,
  ];
  run("cargo", ["run", "--locked", "-p", "waymesh-bindgen", "--", built, "dist/wasm", name]);
  console.log(`${file}: ${Math.round(gzipSync(readFileSync(file)).length / 1000)} KB gzipped`);
}

addTarget();
rmSync("dist", { recursive: true, force: true });
for (const [name, features] of Object.entries(MODULES)) buildModule(name, features);
run(process.execPath, [createRequire(import.meta.url).resolve("typescript/bin/tsc")]);
for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(`../../${name}`, `dist/${name}`);
