// How the box itself is doing.
import { $, make } from "../base.js";
import { known, on } from "./box.js";

on("stats", (stats) => {
  $("level").value = stats.level_db ?? -60;
  const inputs = Object.entries(known.state.inputs).map(([input, state]) => `${input} ${state.replace("_", " ")}`);
  const rows = {
    Inputs: inputs.join(", "),
    Picture: "fps" in stats && `${stats.fps} fps, ${stats.frames_shed} shed`,
    Effort: stats.effort?.replace("_", " "),
    Load: stats.effort && `${Math.round(stats.cpu_percent)}% of a core, ${Math.round(stats.memory_mb)} MB`,
    Temperature: stats.temperature_c && `${Math.round(stats.temperature_c)} °C`,
    Journal: stats.journal_ok === false && "cannot be written",
    MQTT: "mqtt_connected" in stats && (stats.mqtt_connected ? "connected" : "not connected"),
  };
  const shown = Object.entries(rows).filter(([, value]) => value);
  $("health").replaceChildren(...shown.flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, value)]));
});
