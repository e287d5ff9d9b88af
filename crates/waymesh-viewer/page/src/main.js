// The viewer. It asks a server, unless the page was exported with its one packet.

import { Controls } from "viewer/controls.js";
import { connectDisplay } from "viewer/display.js";
import { byId, say } from "viewer/dom.js";
import { Parts, unpack } from "viewer/packet.js";
import { connectPanel } from "viewer/panel.js";
import { connectExportedPaths } from "viewer/paths.js";
import { Server } from "viewer/server.js";
import { Settings } from "viewer/settings.js";
import { connectSize } from "viewer/size.js";
import { Toolbar } from "viewer/tools/toolbar.js";
import { Viewport } from "viewer/viewport.js";

addEventListener("error", ({ error }) => say("refusal", error?.message));

const packet = byId("packet").textContent.trim();
export const parts = new Parts();
export const viewport = new Viewport(parts);
export const server = packet ? undefined : new Server(parts);
const settings = new Settings(parts, server);
connectPanel(parts, viewport);
connectDisplay(parts, viewport);
connectSize(parts, server);
connectExportedPaths(parts, viewport);
new Controls(viewport, server && new Toolbar({ parts, server, viewport, settings }));
if (packet) parts.receive(await unpack(packet));
