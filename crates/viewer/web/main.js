// The page. Each module wires up its own controls as it loads.

import "./notices.js";
import "./transport.js";
import "./panel.js";
import "./gallery.js";
import "./recorder.js";
import "./pond/tools.js";
import "./pond/timeline.js";
import "./pond/inspector.js";
import "./pond/assays.js";
import "./pond/clades.js";
import "./pond/settings.js";
import "./life/tools.js";
import "./life/controls.js";
import "./life/objects.js";
import { connect } from "./link.js";
import { start } from "./stage.js";

connect();
start();
