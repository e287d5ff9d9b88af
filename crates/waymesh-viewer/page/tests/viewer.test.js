import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";

import { BINARY, Visit, launch, serve, waymesh } from "./visit.js";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

const quad = (...corners) => corners.map((corner) => `v ${corner.join(" ")}\n`).join("") + "f -4 -3 -2 -1\n";
const floor = ([west, east], y, [north, south]) =>
  quad([west, y, north], [west, y, south], [east, y, south], [east, y, north]);
const wall = (x, [north, south]) => quad([x, 0, north], [x, 3, north], [x, 3, south], [x, 0, south]);

const YARD = floor([0, 30], 0, [0, 20]);
/** Parted by a wall with a door that is 0.8 wide, at x = 15 and z = 10. */
const ROOMS = YARD + wall(15, [0, 9.6]) + wall(15, [10.4, 20]);
const [WEST, EAST] = [
  [5, 0, 10],
  [25, 0, 10],
];

function folderWith(t, files) {
  const folder = mkdtempSync(join(tmpdir(), "waymesh-test-"));
  t.after(() => rmSync(folder, { recursive: true }));
  Object.entries(files).forEach(([name, text]) => writeFileSync(join(folder, name), text));
  return folder;
}

/** In a browser profile of its own, unless it is a second tab `beside` another visit. */
async function open(t, url, beside) {
  const context =
    beside?.page.context() ?? (await browser.newContext({ viewport: { width: 1000, height: 640 } }));
  const visit = await Visit.open(context, url);
  t.after(() => visit.page.close().then(() => assert.deepEqual(visit.errors, [])));
  await visit.page.keyboard.press("t");
  await visit.look({});
  await visit.page.keyboard.press("-");
  return visit;
}

/** Views the first of `files`, from the top. */
async function view(t, files) {
  const folder = folderWith(t, files);
  const server = await serve(join(folder, Object.keys(files)[0]));
  t.after(server.stop);
  return Object.assign(await open(t, server.url), { folder, server });
}

const isNavmesh = ([red, green, blue]) => blue > red + 60 && green > red + 60;
const isPath = ([red, green]) => red > green + 60;
const isGrey = (colour) => Math.max(...colour) - Math.min(...colour) < 40;
const not = (test) => (colour) => !test(colour);
const near = (value, expected, tolerance) =>
  assert.ok(Math.abs(value - expected) <= tolerance, `${value} is not ${expected}`);

test("two clicks give a path, and an obstacle reroutes it until it is dragged away", async (t) => {
  const visit = await view(t, { "yard.obj": YARD });
  await visit.shows([15, 0, 10], isNavmesh);
  await visit.click(WEST, EAST);
  near(await visit.number("#path-title"), 20, 0.15);
  await visit.shows([10, 0, 10], isPath);

  await visit.press("Obstacle");
  await visit.page.fill("#obstacle-width", "2");
  await visit.click([15, 0, 10]);
  // Round a box that is 8 wide, at the agent's radius.
  near(await visit.number("#path-title"), 2 * Math.hypot(5.5, 4.5) + 9, 0.6);
  await visit.text("#rebuilt", /Rebuilt [2-4] tiles/);
  await visit.shows([8, 0, 10], not(isPath));

  await visit.drag(await visit.pixelOf([15, 2, 10]), await visit.pixelOf([15, 2, 16]));
  near(await visit.number("#path-title"), 20, 0.15);
  await visit.page.keyboard.press("Delete");
  await visit.settle();
  await visit.shows([14, 0, 17], isNavmesh);

  const [x, y] = await visit.pixelOf(EAST);
  const [toX, toY] = await visit.pixelOf([11, 0, 18]);
  await visit.drag([x, y - 15], [toX, toY - 15]);
  near(await visit.number("#path-title"), 10, 0.15);
});

test("a door that is too narrow is explained and marked, and the remedy opens it", async (t) => {
  const visit = await view(t, { "rooms.obj": ROOMS });
  await visit.click(WEST, EAST);
  assert.equal(await visit.text("#path-title"), "No path");
  await visit.text("#barriers", /0\.8 wide/);
  assert.equal(await visit.text(".cause b"), "Too narrow");
  const [{ x, y }, door] = [
    await visit.page.locator(".cause").boundingBox(),
    await visit.pixelOf([15, 0, 10]),
  ];
  near(Math.hypot(x - door[0], y - door[1]), 0, 12);
  await visit.press(/^Try radius/);
  near(await visit.number("#path-title"), 20, 0.2);

  await visit.press("Obstacle");
  await visit.click([14, 0, 10]);
  await visit.text(".cause b", "Blocked");
});

test("a goal that is far from the navmesh is explained too", async (t) => {
  const visit = await view(t, { "plank.obj": YARD + floor([33, 33.6], 0, [0, 20]) });
  await visit.click(WEST, [33.3, 0, 10]);
  await visit.text("#path-detail", "no ground");
  await visit.text("#barriers li");
});

test("a change of settings rebakes, a bad one keeps the navmesh, and they can be saved", async (t) => {
  const visit = await view(t, { "rooms.obj": ROOMS });
  assert.equal(await visit.number("#islands-count"), 2);
  await visit.set("radius", "0.2");
  assert.equal(await visit.number("#islands-count"), 1);
  await visit.set("max_slope", "120");
  await visit.text("#failure", /max_slope is 120.*last navmesh/s);
  await visit.shows([7, 0, 4], isNavmesh);
  await visit.set("max_slope", "");
  await visit.page.selectOption("[name=partition]", "monotone");
  await visit.press("Save to rooms.toml");
  await visit.text("h1", "rooms.toml");
  const saved = readFileSync(join(visit.folder, "rooms.toml"), "utf8");
  assert.equal(
    saved,
    '[agents.humanoid]\nradius = 0.2\npartition = "monotone"\n\n[[meshes]]\nfile = "rooms.obj"\n',
  );
});

test("the page follows the level's file, and says when the server has gone", async (t) => {
  const visit = await view(t, { "level.obj": YARD });
  writeFileSync(join(visit.folder, "level.obj"), YARD + "f 1 2 99");
  await visit.text("#failure", /level.obj:6/);
  writeFileSync(join(visit.folder, "level.obj"), ROOMS);
  await visit.text("#islands-count", "2");
  assert.ok(await visit.page.isHidden("#failure"));
  visit.server.stop();
  await visit.page.waitForSelector("#offline");
});

test("colours tell islands apart, and a cut uncovers the lower storey", async (t) => {
  const visit = await view(t, { "storeys.obj": YARD + floor([10, 30], 4, [0, 20]) });
  const [lower, upper] = [
    [4, 0, 13],
    [22, 4, 13],
  ];
  await visit.shows(upper, isNavmesh);
  await visit.press("Island");
  await visit.shows(lower, isNavmesh);
  await visit.shows(upper, ([red, , blue]) => red > blue + 60);
  await visit.page.fill("#cut-high", "0.3");
  await visit.shows(upper, isNavmesh);
  await visit.click(upper);
  await visit.text("#path-ends", /--from [\d.]+,0,/);
});

test("the point under the pointer stays there while the view orbits and zooms, and follows a pan", async (t) => {
  const visit = await view(t, { "yard.obj": YARD });
  const [held, other] = [
    [20, 0, 15],
    [2, 0, 18],
  ];
  const isAt = async (point, [x, y]) => {
    const pixel = await visit.pixelOf(point);
    return Math.hypot(pixel[0] - x, pixel[1] - y) < 3;
  };
  const [[x, y], before] = [await visit.pixelOf(held), await visit.pixelOf(other)];
  await visit.drag([x, y], [x + 90, y - 60]);
  assert.ok((await isAt(held, [x, y])) && !(await isAt(other, before)));
  const turned = await visit.pixelOf(other);
  await visit.page.mouse.move(x, y);
  await visit.page.mouse.wheel(0, -200);
  await visit.settle();
  assert.ok((await isAt(held, [x, y])) && !(await isAt(other, turned)));
  await visit.drag([x, y], [x - 70, y + 30], { button: "right" });
  assert.ok(await isAt(held, [x - 70, y + 30]));
});

test("a crowd walks to where it is sent, through a rebake", async (t) => {
  const visit = await view(t, { "yard.obj": YARD });
  await visit.press("Crowd");
  await visit.page.fill("#crowd-size", "6");
  await visit.click([10, 0, 10]);
  await visit.text("#crowd-facts", "6 agents, 0 arrived");
  await visit.click([18, 0, 10]);
  await visit.set("radius", "0.6");
  await visit.text("#crowd-facts", "6 agents, 6 arrived");
  const places = () =>
    visit.page.evaluate(() => {
      const { buffer, byteOffset } = globalThis.viewer.parts.all.get("crowd").arrays.places;
      return Array.from({ length: 6 }, (_, agent) => [
        ...new Float32Array(buffer, byteOffset + 16 * agent, 3),
      ]);
    });
  (await places()).forEach(([x, , z]) => near(Math.hypot(x - 18, z - 10), 0, 4));

  await visit.page.selectOption("#crowd-order", "line");
  await visit.click([8, 0, 10]);
  await visit.text("#crowd-facts", "6 agents, 0 arrived");
  await visit.text("#crowd-facts", "6 agents, 6 arrived");
  (await places()).forEach(([x]) => near(x, 8, 1));
});

test("each stage of a tile is shown", async (t) => {
  const visit = await view(t, { "rooms.obj": ROOMS });
  await visit.press("Stages");
  await visit.click([8, 0, 8]);
  await visit.text("#stage-facts", /Tile 0, 0: 2 regions/);
  // A cell by the wall is ground, but in no region.
  await visit.shows([7.125, 0, 12.125], not(isGrey));
  await visit.shows([7.125, 0, 0.375], isGrey);
  for (const [stage, facts] of Object.entries({
    Voxels: /4,096 solid spans/,
    Outlines: /corners/,
    Polygons: /convex/,
  })) {
    await visit.press(stage);
    await visit.text("#stage-facts", facts);
  }
});

test("names stay text, and a problem is marked where it is", async (t) => {
  const name = "<i>mud</i></script>";
  const scene = `areas."${name}".cost = 2\n[[meshes]]\nfile = "yard.obj"\narea = "${name}"`;
  const upsideDown = quad([40, 0, 0], [70, 0, 0], [70, 0, 40], [40, 0, 40]);
  const visit = await view(t, { "level.toml": scene, "yard.obj": `${YARD}o ${name}\n${upsideDown}` });
  assert.equal(await visit.text("#legend"), name);
  await visit.page.click("#problems summary");
  await visit.page.locator("#problems-list button", { hasText: name }).first().click();
  await visit.settle();
  const [marker, canvas] = [
    await visit.page.locator(".problem").first().boundingBox(),
    await visit.page.locator("canvas").boundingBox(),
  ];
  near(marker.x + marker.width / 2, canvas.x + canvas.width / 2, 1);
});

test("an exported page shows the level and its path with no server", async (t) => {
  const folder = folderWith(t, { "rooms.obj": ROOMS });
  const page = join(folder, "rooms.html");
  waymesh("bake", join(folder, "rooms.obj"));
  waymesh("export", join(folder, "rooms"), "--output", page, "--from", "3,0,15", "--to", "12,0,15");
  const visit = await open(t, pathToFileURL(page).href);
  assert.equal(await visit.text("#origin"), "6 triangles");
  await visit.shows([8, 0, 15], isPath);
  await visit.shows([22, 0, 4], isNavmesh);
  assert.ok(await visit.page.isHidden("#tools"));
});

const TWO_TYPES =
  "[agents.human]\nradius = 0.5\n[agents.horse]\nradius = 1.0\n[[meshes]]\nfile = 'yard.obj'\n";
const valueOf = (visit, setting) => visit.page.inputValue(`[name=${setting}]`);

test("settings belong to their agent type", async (t) => {
  const visit = await view(t, { "level.toml": TWO_TYPES, "yard.obj": YARD });
  await visit.set("radius", "0.3");
  await visit.page.selectOption("#agent", "horse");
  await visit.settle();
  assert.equal(await valueOf(visit, "radius"), "1");
  await visit.press("Save to level.toml");
  assert.equal(readFileSync(join(visit.folder, "level.toml"), "utf8"), TWO_TYPES.replace("0.5", "0.3"));
});

test("a decimal comma is read, and what is no number gets a message and changes nothing", async (t) => {
  const visit = await view(t, { "rooms.obj": ROOMS });
  const type = async (setting, keys) => {
    await visit.page.locator(`[name=${setting}]`).selectText();
    await visit.page.keyboard.type(`${keys}\n`);
    await visit.settle();
  };
  await type("radius", "0,3");
  assert.equal(await valueOf(visit, "radius"), "0.3");
  assert.equal(await visit.number("#islands-count"), 1);
  for (const [keys, message] of Object.entries({ abc: /“abc”/, "1,500": /1\.5 or 1500/, "1e99": /large/ })) {
    await type("radius", keys);
    await visit.text("#settings-fault", message);
    assert.equal(await valueOf(visit, "radius"), "0.3");
  }
  await type("tile_size", "32,5");
  await visit.text("#settings-fault", /whole number/);
});

test("while the level is broken a typed setting is kept, and Save writes nothing and says so", async (t) => {
  const visit = await view(t, { "rooms.obj": ROOMS });
  writeFileSync(join(visit.folder, "rooms.obj"), "f 1 2 3");
  await visit.text("#failure", /rooms.obj:1/);
  await visit.set("radius", "0.2");
  await visit.press("Save to rooms.toml");
  assert.deepEqual(readdirSync(visit.folder), ["rooms.obj"]);
  await visit.text("#refusal", /Nothing was saved/);
  writeFileSync(join(visit.folder, "rooms.obj"), ROOMS);
  await visit.text("#islands-count", "1");
  assert.equal(await valueOf(visit, "radius"), "0.2");
});

test("each press of Delete removes the obstacle that was touched last", async (t) => {
  const visit = await view(t, { "yard.obj": YARD });
  const left = async () => {
    await visit.settle();
    return visit.page.evaluate(() =>
      globalThis.viewer.parts.facts("obstacles").map(({ at }) => Math.round(at[0])),
    );
  };
  await visit.press("Obstacle");
  await visit.click([6, 0, 6], [14, 0, 6], [22, 0, 6]);
  await visit.click([6, 1.8, 6]);
  await visit.page.keyboard.press("Delete");
  assert.deepEqual(await left(), [14, 22]);
  await Promise.all([1, 2].map(() => visit.page.keyboard.press("Delete")));
  assert.deepEqual(await left(), []);
});

test("each tab has its own path, which outlasts a reload", async (t) => {
  const first = await view(t, { "yard.obj": YARD });
  await first.click(WEST, EAST);
  const second = await open(t, first.server.url, first);
  await second.click(WEST, [15, 0, 10]);
  await second.click([20, 0, 5], [25, 0, 5]);
  near(await second.number("#path-title"), 5, 0.15);
  await first.settle();
  near(await first.number("#path-title"), 20, 0.15);
  await first.page.reload();
  await first.loaded();
  near(await first.number("#path-title"), 20, 0.15);
});

test("a pin stays where it is as a drag starts", async (t) => {
  const visit = await view(t, { "yard.obj": YARD });
  await visit.click(WEST, EAST);
  const tip = () => visit.page.locator(".pin.goal").boundingBox();
  const { x, y } = await tip();
  await visit.drag([x + 4, y - 20], [x + 6, y - 20]);
  const moved = await tip();
  near(moved.x, x + 2, 1);
  near(moved.y, y, 1);
});

test("Fit frames what the cut leaves, and a click on a problem moves the cut to show it", async (t) => {
  const upsideDown = quad([40, 9, 0], [90, 9, 0], [90, 9, 90], [40, 9, 90]);
  const visit = await view(t, {
    "level.obj": `${YARD + floor([100, 200], 9, [0, 90])}o roof\n${upsideDown}`,
  });
  await visit.page.fill("#cut-high", "0.3");
  await visit.page.keyboard.press("f");
  const [[west], [east]] = [await visit.pixelOf([0, 0, 10]), await visit.pixelOf([30, 0, 10])];
  const canvas = await visit.page.locator("canvas").boundingBox();
  near((east - west) / canvas.width, 0.89, 0.05);
  await visit.page.click("#problems summary");
  await visit.page.locator("#problems-list button", { hasText: "roof" }).first().click();
  await visit.settle();
  assert.equal(await visit.page.locator(".problem.cut").count(), 0);
});

test("an exported page shows that a goal is out of reach, where it is, and how far the path gets", async (t) => {
  const folder = folderWith(t, { "rooms.obj": ROOMS });
  const page = join(folder, "rooms.html");
  waymesh("bake", join(folder, "rooms.obj"));
  waymesh("export", join(folder, "rooms"), "--output", page, "--from", "3,0,15", "--to", "25,0,15");
  const visit = await open(t, pathToFileURL(page).href);
  const [{ x, y }, goal] = [
    await visit.page.locator(".pin.goal").boundingBox(),
    await visit.pixelOf([25, 0, 15]),
  ];
  near(Math.hypot(x - goal[0], y - goal[1]), 0, 1);
  await visit.text("#paths", /0 of 1 complete.*No path.*partial.*length 11\.\d.*--to 25,0,15/is);
});

test("a page reconnects, with its path, once the new address of a viewer on its port is opened", async (t) => {
  const old = await view(t, { "yard.obj": YARD });
  await old.click(WEST, EAST);
  await old.server.stop();
  writeFileSync(join(old.folder, "yard.obj"), ROOMS);
  const server = await serve(join(old.folder, "yard.obj"), "--port", new URL(old.server.url).port);
  t.after(server.stop);
  assert.notEqual(server.url, old.server.url);
  await old.page.waitForSelector("#outdated");
  await open(t, server.url, old);
  await old.text("#path-title", "No path");
  assert.equal(old.page.url(), server.url);
});

const onLinux = { skip: process.platform !== "linux" };

test(
  "the browser is started without the token on its command line, and reaches the viewer",
  onLinux,
  async (t) => {
    const folder = folderWith(t, { "yard.obj": YARD });
    writeFileSync(join(folder, "xdg-open"), '#!/bin/sh\nprintf %s "$*" > draft && mv draft opened', {
      mode: 0o755,
    });
    // `script` gives it the terminal without which it opens no browser.
    const env = { ...process.env, PATH: `${folder}:${process.env.PATH}`, BINARY, TMPDIR: folder };
    const terminal = spawn("script", ["-qec", 'exec "$BINARY" view yard.obj', "/dev/null"], {
      cwd: folder,
      env,
    });
    try {
      while (!existsSync(join(folder, "opened")) && terminal.exitCode === null) await setTimeout(50);
      const opened = readFileSync(join(folder, "opened"), "utf8");
      const visit = await open(t, pathToFileURL(opened).href);
      assert.ok(!opened.includes(new URL(visit.page.url()).pathname.split("/")[1]));
      assert.equal(await visit.text("h1"), "yard.obj");
    } finally {
      terminal.stdin.write("\x03");
      await once(terminal, "exit");
    }
  },
);

test("the radius slider shows the ground that fits, and paths follow it", async (t) => {
  const visit = await view(t, { "rooms.obj": YARD + wall(15, [0, 8.5]) + wall(15, [11.5, 20]) });
  const slide = (radius) =>
    visit.page.locator("#size-radius").evaluate((slider, value) => {
      Object.assign(slider, { value }).dispatchEvent(new Event("input"));
    }, radius);
  await visit.click(WEST, EAST);
  await visit.shows([13.8, 0, 4], isNavmesh);
  assert.equal(await visit.number("#islands-count"), 1);

  await slide(2);
  await visit.settle();
  await visit.shows([13.8, 0, 4], not(isNavmesh));
  assert.equal(await visit.number("#islands-count"), 2);
  assert.equal(await visit.text("#size-radius-value"), "2");
  assert.match(await visit.text("#barriers"), /3(\.\d+)? wide/);

  await slide(1.2);
  await visit.settle();
  await visit.shows([15, 0, 10], isPath);
  assert.ok(await visit.page.locator("#size-height-slider").isHidden());
});
