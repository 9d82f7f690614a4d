// The frame of the dashboard: its tabs, starting and ending a match, Mark and Undo.
import { $, setText } from "../base.js";
import { command, known, link, on } from "./box.js";
import { confirmFirst, hold, onPress } from "./controls.js";
import "./health.js";
import "./links.js";
import "./moments.js";
import "./on_screen.js";
import "./picture.js";
import "./score.js";
import "./sheet.js";
import "./teams.js";
import "./timeline.js";

const isSetUp = () => document.body.dataset.tab === "setup";
// In set-up, Undo is for the teams.
const undoable = () => (isSetUp() ? known.teams.undo : known.match.undo);

function showUndo() {
  setText($("undo"), `Undo ${undoable()}`.trim());
  $("undo").disabled = !undoable();
}

function showTab() {
  const tabs = [...document.querySelectorAll("nav a")];
  const current = tabs.find((tab) => tab.hash === location.hash) ?? tabs[0];
  for (const tab of tabs) tab.ariaCurrent = tab === current ? "page" : null;
  document.body.dataset.tab = current.hash.slice(1);
  showUndo();
}

function showMatch({ match, programme }) {
  const words = match ? "End match" : "Start match";
  if ($("match-switch").textContent !== words) hold($("match-switch"));
  setText($("match-switch"), words);
  $("match-switch").classList.toggle("inviting", !match);
  setText($("title"), match ? match.join(" v ") || "Match on" : (programme ?? ""));
}

onPress($("match-switch"), () => {
  if (!known.state.match) return command("start_match").then(() => "The match has started");
  const end = () => command("end_match").then(() => "The match has ended");
  confirmFirst("End the match?", "Its score and highlights are kept, and so are today's teams.", "End the match", end);
});
onPress($("mark"), () => command("mark").then(() => "Marked"));
onPress($("undo"), async () => {
  const what = undoable();
  await (isSetUp() ? link.send("/api/teams/undo", "POST") : command("undo"));
  return `Undone: ${what}`;
});
on("state", showMatch);
on("match teams", showUndo);
on("link", (isUp) => ($("notice").hidden = isUp));
addEventListener("hashchange", showTab);
showTab();
