// The score and the clock, with the operator's controls for them.
import { $, make, setText } from "../base.js";
import { NO_STATE } from "../link.js";
import { clockText, sides } from "../scoreboard.js";
import { command, known, link, on } from "./box.js";
import { onPress, onSubmit, openDialog } from "./controls.js";

const FIELDS = ["home-score", "away-score", "clock-time", "clock-direction"];
const direction = () => known.state.clock?.direction ?? "stopped";
let asOpened = {};

// A scoreboard's labels give way to the names of the teams that they stand for.
function todaysSides() {
  const { today, sides: names } = known.teams;
  const labelled = sides(known.state, today.map((team) => team.name));
  return labelled.map((side, place) => ({ ...side, name: names?.[place] ?? side.name }));
}

function show() {
  const isKnown = known.state !== NO_STATE;
  for (const { side, name, score } of todaysSides()) {
    const [label, figure, button] = $(side).children;
    setText(label, name);
    setText(figure, isKnown ? score : "–");
    button.ariaLabel = `Goal for ${name}`;
    const kit = known.teams.today.find((team) => team.name === name)?.kits?.home?.[0];
    $(side).style.setProperty("--kit", kit ?? "");
  }
  setText($("clock"), isKnown ? clockText(known.state.clock, link.now()) : "--:--");
  $("clock").classList.toggle("running", direction() !== "stopped");
  setText($("clock-switch"), direction() === "stopped" ? "Start clock" : "Stop clock");
}

async function score(place, points) {
  const { side, name } = todaysSides()[place];
  await command("goal", { side, points });
  return `${points === 1 ? "Goal" : `${points} points`} for ${name}`;
}

function open() {
  for (const { side, name, score } of todaysSides()) {
    setText($(`${side}-score`).previousSibling, name);
    $(`${side}-score`).value = score;
  }
  $("clock-time").value = clockText(known.state.clock, link.now());
  $("clock-direction").value = direction();
  asOpened = Object.fromEntries(FIELDS.map((id) => [id, $(id).value]));
  openDialog($("score-dialog"));
}

// Only what was changed is sent, since the match has gone on meanwhile.
async function save() {
  const [home, away, time, pace] = FIELDS.map((id) => ($(id).value === asOpened[id] ? undefined : $(id).value));
  if (home || away) await command("set_score", { home_score: home && Number(home), away_score: away && Number(away) });
  const [minutes, seconds = 0] = (time ?? "").split(/[:.,]/).map(Number);
  if (time || pace) await command("clock", { clock_s: time && 60 * minutes + seconds, direction: pace });
}

["home", "away"].forEach((side, place) => {
  onPress($(side).querySelector("button"), () => score(place, 1));
  const more = (points) => onSubmit(make("button", { type: "button" }, `+${points}`), () => score(place, points));
  $(`${side}-points`).append(more(2), more(3));
});
onPress($("clock-switch"), () => command("clock", direction() === "stopped" ? {} : { direction: "stopped" }));
onPress($("edit-score"), open);
onSubmit($("save-score"), save);
on("state teams", show);
setInterval(show, 250);
