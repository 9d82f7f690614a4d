import { $, api, clock, follow, make, showCards, url } from "./base.js";
import { showTeams } from "./teams.js";
import { drawTimeline } from "./timeline.js";

const HISTORY = "excitement,transition,highlight,retract";
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
let state = { match: null, t: 0 };
let recent = [];
let highlights = [];

function notify(text) {
  Object.assign($("notice"), { textContent: text, hidden: !text });
}

const attempt = (work) => work.then(() => notify(""), (error) => notify(error.message));
const command = (body) => attempt(api("/api/command", "POST", body));

function showState(next) {
  state = next;
  const words = (name) => name.replace("speech_", "speech + ").replaceAll("_", " ");
  const tag = (text, kind = "") => make("span", { className: `tag ${kind}` }, words(text));
  $("title").textContent = state.match ? state.match.join(" v ") || "Match on" : (state.programme ?? "");
  $("match").textContent = state.match ? "End match" : "Start match";
  $("inputs").replaceChildren(...Object.entries(state.inputs).map(([name, is]) => tag(`${name} ${is}`, is)));
  $("tags").replaceChildren(...[state.sport, state.view, state.audio].filter(Boolean).map((name) => tag(name)));
  const cards = [...state.cards, ...state.players.filter((player) => !player.name)];
  showCards($("cards"), cards, state.reactions, (element) => {
    element.append(make("button", { onclick: () => command({ action: "hide", target: element.card.id }) }, "Hide"));
  });
  drawTimeline($("timeline"), recent, highlights, state.t);
}

function play(highlight) {
  $("player").firstChild.src = url(`/api/clips/${highlight.clip.split("/").pop()}`);
  $("player").showModal();
}

function showHighlights() {
  const row = (highlight) =>
    make(
      "li",
      {},
      make("time", {}, clock(highlight.t)),
      make("span", {}, highlight.players.join(", ") || `${Math.round(highlight.end - highlight.t)} s`),
      highlight.clip ? make("button", { onclick: () => play(highlight) }, "Play") : "",
      make("button", { onclick: () => command({ action: "hide", target: highlight.id }) }, "Hide"),
    );
  $("highlights").replaceChildren(...highlights.toReversed().map(row));
}

function take(event) {
  if (event.type === "excitement" || event.type === "transition") {
    if (recent.push(event) > 1500) recent.shift();
  } else if (HISTORY.includes(event.type)) {
    highlights = highlights.filter((old) => old.id !== event.id && old.id !== event.target);
    if (event.type === "highlight") highlights.push(event);
    showHighlights();
  }
}

async function catchUp() {
  [recent, highlights] = [[], []];
  showHighlights();
  showTeams(attempt);
  for (const types of ["highlight,retract", "excitement,transition"]) (await api(`/api/events?type=${types}`)).forEach(take);
}

async function showHealth() {
  const stats = await api("/api/stats");
  $("level").value = stats.level_db ?? -60;
  const rows = {
    Picture: `${stats.fps ?? 0} fps, ${stats.frames_shed ?? 0} shed`,
    Effort: stats.effort?.replace("_", " "),
    Load: stats.effort && `${Math.round(stats.cpu_percent)}% of a core, ${Math.round(stats.memory_mb)} MB`,
    Temperature: stats.temperature_c && `${Math.round(stats.temperature_c)} °C`,
    Journal: stats.journal_ok === false && "cannot be written",
    MQTT: "mqtt_connected" in stats && (stats.mqtt_connected ? "connected" : "not connected"),
  };
  const shown = Object.entries(rows).filter(([, value]) => value);
  $("health").replaceChildren(...shown.flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, value)]));
}

async function showPreview() {
  const response = await fetch(url("/api/preview.jpg"));
  if (!response.ok) return;
  const old = $("preview").src;
  $("preview").src = URL.createObjectURL(await response.blob());
  URL.revokeObjectURL(old);
}

// A hidden tab asks for nothing, so it costs the box nothing.
async function repeat(work, ms) {
  for (;;) await Promise.all([document.hidden || work().catch(() => {}), pause(ms)]);
}

async function downloadReel() {
  notify("Making the reel…");
  const response = await fetch(url("/api/reel.mp4"));
  if (!response.ok) throw new Error((await response.json()).error);
  make("a", { href: URL.createObjectURL(await response.blob()), download: "reel.mp4" }).click();
}

$("match").onclick = () => command({ action: state.match ? "end_match" : "start_match" });
$("mark").onclick = () => command({ action: "mark" });
$("reel").onclick = () => attempt(downloadReel());
$("player").onclick = (click) => click.target === $("player") && $("player").close();
$("player").onclose = () => $("player").firstChild.pause();
follow("/api/state", showState);
follow("/api/events", take, (isUp) => (isUp ? attempt(catchUp()) : notify("The box is not answering. Reconnecting…")));
repeat(showHealth, 1000);
repeat(showPreview, 200);
