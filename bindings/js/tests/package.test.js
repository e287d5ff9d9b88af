// The package as users get it: packed, and installed outside the checkout. CHROMIUM names another browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import * as vite from "vite";

const HERE = join(import.meta.dirname, "..");
const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "waymesh-")));
const write = (name, text) => fs.writeFileSync(join(folder, name), text);
const run = (command, ...words) => execFileSync(command, words, { cwd: folder, encoding: "utf8" }).trim();

write("package.json", `{ "type": "module", "private": true }`);
run("npm", "install", "--offline", "--no-audit", `./${run("npm", "pack", "--silent", HERE)}`);
for (const name of ["three", "@types"])
  fs.symlinkSync(join(HERE, "node_modules", name), join(folder, "node_modules", name));

/** Each of the README's programs, with what its comments say that it prints. */
const examples = [...fs.readFileSync(join(HERE, "README.md"), "utf8").matchAll(/```js\n(.*?)```/gs)].map(
  ([, code], number) => ({
    name: `example${number}`,
    code,
    lines: [...code.matchAll(/^console\.log.*\/\/ (.*)$/gm)].map((found) => found[1]),
  }),
);
examples.push({
  name: "runtime",
  code: `import { Crowd, init, NavMesh } from "waymesh/runtime";
    import { level } from "./level.js";
    await init();
    const crowd = new Crowd(NavMesh.fromBytes(new Uint8Array(level)));
    console.log(crowd.add([5, 1, 5]).position.join());`,
  lines: ["5,0,5"],
});
const { bakeToBytes, init } = await import("waymesh");
await init();
write("level.js", `export const level = [${bakeToBytes([0, 0, 0, 0, 0, 40, 40, 0, 0])}];`);

const imports = {
  waymesh: "/node_modules/waymesh/dist/index.js",
  "waymesh/runtime": "/node_modules/waymesh/dist/runtime.js",
  "waymesh/three": "/node_modules/waymesh/dist/three.js",
  three: "/node_modules/three/build/three.module.js",
};
for (const { name, code } of examples) {
  const script = `<link rel="icon" href="data:,"><script type="module" src="./${name}.js"></script>`;
  write(`${name}.js`, code);
  write(`${name}.html`, script);
  write(`${name}.bare.html`, `<script type="importmap">${JSON.stringify({ imports })}</script>${script}`);
}
fs.cpSync(join(HERE, "examples"), join(folder, "demo"), { recursive: true });

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? run("which", "chromium"),
  // Test machines have no graphics card.
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});
after(async () => {
  await browser.close();
  fs.rmSync(folder, { recursive: true });
});

async function serve(context, root) {
  const types = { ".html": "text/html", ".js": "text/javascript" };
  const server = createServer(({ url }, response) =>
    fs.readFile(join(root, url), (error, bytes) =>
      response
        .writeHead(error ? 404 : 200, { "content-type": types[extname(url)] ?? "application/octet-stream" })
        .end(bytes),
    ),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => (server.close(), server.closeAllConnections()));
  return `http://127.0.0.1:${server.address().port}/`;
}

async function checkPages(address, suffix) {
  for (const { name, lines } of examples) {
    const [page, printed] = [await browser.newPage(), []];
    const done = new Promise((resolve, reject) => {
      page.on("pageerror", reject).on("console", (message) => {
        if (message.type() === "error") reject(new Error(`${name}: ${message.text()}`));
        if (message.type() === "log" && printed.push(message.text()) === lines.length) resolve();
      });
    });
    await Promise.all([page.goto(`${address}${name}${suffix}`), done]);
    await page.close();
    assert.deepEqual(printed, lines);
  }
}

const options = { timeout: 180_000 };
const settings = { root: folder, configFile: false, logLevel: "warn" };

test("the README's examples run in Node", options, () => {
  for (const { name, lines } of examples)
    assert.deepEqual(run(process.execPath, `${name}.js`).split("\n"), lines);
});

test("they pass a strict type checker", options, () => {
  const flags = [
    "--noEmit",
    "--strict",
    "--allowJs",
    "--checkJs",
    "--module",
    "nodenext",
    "--target",
    "es2022",
  ];
  const files = examples.map(({ name }) => `${name}.js`);
  assert.equal(run(process.execPath, join(HERE, "node_modules/typescript/bin/tsc"), ...flags, ...files), "");
});

test("they run in a page with no bundler", options, async (context) =>
  checkPages(await serve(context, folder), ".bare.html"),
);

test("they run under Vite's server", options, async (context) => {
  const entries = examples.map(({ name }) => `${name}.html`);
  const server = await vite.createServer({
    ...settings,
    optimizeDeps: { entries },
    server: { host: "127.0.0.1" },
  });
  context.after(() => server.close());
  await checkPages((await server.listen()).resolvedUrls.local[0], ".html");
});

test("they and the example page run as Vite builds them", options, async (context) => {
  const input = [...examples.map(({ name }) => `${name}.html`), "demo/index.html"].map((name) =>
    join(folder, name),
  );
  await vite.build({ ...settings, build: { rollupOptions: { input }, chunkSizeWarningLimit: 999 } });
  const [address, page] = [await serve(context, join(folder, "dist")), await browser.newPage()];
  await checkPages(address, ".html");

  await page.setViewportSize({ width: 640, height: 400 });
  await page.goto(`${address}demo/index.html`);
  await page.getByText("0 of 80").waitFor();
  await page.mouse.move(250, 250);
  await page.mouse.down();
  await page.mouse.move(320, 265, { steps: 5 });
  await page.mouse.up();
  await page.mouse.click(470, 260);
  await page.getByText("80 of 80").waitFor({ timeout: 150_000 });
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
});
