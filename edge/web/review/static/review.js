// The review page: which match and moment are chosen, the keys, and sending edits.
import { $, api, clock, make, query } from "/static/base.js";
import { matchTime, onChartClick, showChart, showPlayhead, zoom } from "./chart.js";
import { focusEditor, formAction, showEditor, showHistory } from "./editor.js";
import { openExport } from "./export.js";
import { connectList, keyOf, markCurrent, showList, tick } from "./list.js";
import { now, openVideo, seek, togglePlay, video } from "./video.js";

// People press the key after the moment.
const ADDED_BEFORE_S = 8, ADDED_AFTER_S = 4;
const FIRST_FRAME_S = 0.01;
let path, match, listed = [], current;
let lastJob = Promise.resolve();

function notify(text) {
  [$("notice").hidden, $("notice").textContent] = [!text, text];
}

// One after another, so that a quick second key acts on what the first one left.
function inTurn(job) {
  lastJob = lastJob.then(job).then(() => notify(""), (error) => notify(error.message));
}

function showTime() {
  if (!match) return;
  const time = matchTime(now());
  const elapsed = make("span", { className: time ? "muted" : "" }, clock(now()));
  $("now").replaceChildren(time ? `${time.half} ${time.clock}` : "", elapsed);
  showPlayhead(now(), current);
}

function select(moment) {
  current = moment;
  markCurrent(moment);
  showEditor(match, moment);
  showTime();
}

function jumpTo(moment) {
  if (!moment) return;
  select(moment);
  // A name is checked on a still picture, and the player is not yet in the lead-in.
  seek(moment.type === "player" && video.paused ? moment.at + FIRST_FRAME_S : moment.start);
}

function step(by, among = listed) {
  const place = among.indexOf(current);
  const isAtCurrent = place >= 0 && now() > current.start - 1 && now() < current.end + 1;
  if (isAtCurrent) jumpTo(among[place + by]);
  else jumpTo(by > 0 ? among.find(({ at }) => at >= now()) : among.findLast(({ at }) => at < now()));
}

const highlights = () => listed.filter(({ type }) => type === "highlight");

function show(fresh, isNew) {
  match = fresh;
  document.title = `${match.headline} · Touchline`;
  [$("headline").textContent, $("date").textContent] = [match.headline, match.date];
  match.sides.forEach((team, place) => ($("add-goal").options[place + 1].text = `For ${team}`));
  showChart(match, [], isNew);
  showList(match, isNew);
  showHistory(match.history, (edit) => inTurn(() => send({ action: "undo", edit: edit.key })));
  select(isNew ? undefined : match.moments.find((moment) => moment.ids.includes(keyOf(current))));
}

async function open(key) {
  const fresh = await api(`/api/matches/${key}`);
  path = `/api/matches/${key}`;
  query.set("match", key);
  history.replaceState(null, "", `?${query}`);
  show(fresh, true);
  openVideo(path, match.video, match.extent[0]);
}

async function send(action) {
  if (action) show(await api(`${path}/edits`, "POST", action), false);
}

function add(action) {
  inTurn(async () => {
    await send(action);
    select(match.moments.find((moment) => keyOf(moment).startsWith(match.history.at(-1).key)));
  });
}

function trim(edge, t = now()) {
  inTurn(() => {
    if (current?.type !== "highlight") throw new Error("Choose a highlight to trim, or add a moment here.");
    return send({ action: "change", target: keyOf(current), [edge]: t });
  });
}

function hide() {
  inTurn(async () => {
    if (!current) return;
    const following = keyOf(listed[listed.indexOf(current) + 1]);
    await send({ action: "hide", targets: current.ids });
    jumpTo(listed.find((moment) => keyOf(moment) === following));
  });
}

function undo() {
  inTurn(() => {
    const last = match.history.findLast((edit) => !edit.undone);
    return send(last && { action: "undo", edit: last.key });
  });
}

function skip(seconds) {
  seek(Math.min(Math.max(now() + seconds, match.extent[0]), match.extent[1]));
}

function mute() {
  $("mute").ariaPressed = video.muted = !video.muted;
}

const BUTTONS = {
  previous: () => step(-1),
  next: () => step(1),
  play: togglePlay,
  add: () => add({ action: "add", start_s: now() - ADDED_BEFORE_S, end_s: now() + ADDED_AFTER_S }),
  "start-here": () => trim("start_s"),
  "end-here": () => trim("end_s"),
  hide,
  undo,
  mute,
  "zoom-in": () => zoom(2),
  "zoom-out": () => zoom(0.5),
  "open-export": () => inTurn(() => openExport(path)),
};
const KEYS = {
  arrowdown: BUTTONS.next,
  j: BUTTONS.next,
  arrowup: BUTTONS.previous,
  k: BUTTONS.previous,
  n: () => step(1, highlights()),
  p: () => step(-1, highlights()),
  arrowright: ({ shiftKey }) => skip(shiftKey ? 0.2 : 5),
  arrowleft: ({ shiftKey }) => skip(shiftKey ? -0.2 : -5),
  " ": togglePlay,
  a: BUTTONS.add,
  i: BUTTONS["start-here"],
  o: BUTTONS["end-here"],
  l: focusEditor,
  h: hide,
  delete: hide,
  x: () => current && tick(current),
  u: undo,
  m: mute,
  f: () => $("screen").requestFullscreen(),
  "/": () => $("search").focus(),
  "+": BUTTONS["zoom-in"],
  "=": BUTTONS["zoom-in"],
  "-": BUTTONS["zoom-out"],
  e: BUTTONS["open-export"],
};

addEventListener("keydown", (press) => {
  if (!match || $("export").open) return;
  const key = press.key.toLowerCase();
  if (press.target.matches("input:not([type=checkbox]), select")) {
    if (key === "escape" || (key === "enter" && press.target === $("search"))) press.target.blur();
    return;
  }
  const isCommand = press.ctrlKey || press.metaKey || press.altKey;
  const act = isCommand ? key === "z" && !press.shiftKey && undo : KEYS[key];
  if (!act) return;
  press.preventDefault();
  act(press);
});

for (const [id, act] of Object.entries(BUTTONS)) $(id).onclick = () => match && act();
// After a choice, the arrows go back to moving between moments.
for (const list of document.querySelectorAll("select:not(#person)")) list.addEventListener("change", () => list.blur());
$("speed").onchange = ({ target }) => (video.playbackRate = video.defaultPlaybackRate = Number(target.value));
$("add-goal").onchange = ({ target }) => {
  add({ action: "goal", t: now(), side: target.value });
  target.value = "";
};
$("matches").onchange = ({ target }) => inTurn(() => open(target.value));
$("form").onsubmit = (submit) => {
  submit.preventDefault();
  document.activeElement.blur();
  try {
    const action = formAction();
    inTurn(() => send(action));
  } catch (error) {
    notify(error.message);
  }
};
video.onclick = togglePlay;
video.onplay = video.onpause = video.onemptied = () => ($("play").textContent = video.paused ? "Play" : "Pause");
video.addEventListener("timeupdate", showTime);
onChartClick((t, moment) => (moment ? jumpTo(moment) : seek(t)));
connectList(jumpTo, (moments) => showChart(match, (listed = moments), false));

inTurn(async () => {
  const { first, all } = await api("/api/matches");
  const [key] = all.find(([one]) => `${one}` === query.get("match")) ?? [first];
  $("matches").replaceChildren(...all.map(([one, text]) => new Option(text, one, false, one === key)));
  $("matches").hidden = all.length < 2;
  await open(key);
});
