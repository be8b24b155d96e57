import { render } from "preact";
import { lanes } from "./engine/lane";
import { App } from "./shell/App";
import { start } from "./store";
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/figures.css";
import "./styles/shell.css";
import "./styles/rules.css";

// A worker that fails to start is reported by its first job.
for (const lane of [lanes.reading, lanes.answers]) lane.warm().catch(() => undefined);
void start().then(() => render(<App />, document.getElementById("app") as HTMLElement));
