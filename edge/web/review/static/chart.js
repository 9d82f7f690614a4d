// The timeline: a lane for each kind of moment, over the excitement. It zooms, and follows the playhead.
import { $, clock } from "/static/base.js";

const LANES = { goal: "Goals", highlight: "Highlights", replay: "Replays", player: "Players" };
const LANE_PX = 22, AXIS_PX = 34, TICK_PX = 90, SHORTEST_S = 10;
const STEPS_S = [1, 2, 5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200];
const canvas = $("timeline");
const colour = (name) => getComputedStyle(canvas).getPropertyValue(`--${name}`);
const margin = () => (canvas.clientWidth > 500 ? 74 : 0);
let match, moments = [], current, playhead = 0, [from, to] = [0, 1];
let backdrop;

export function matchTime(t) {
  const [, reading, half] = match.clock.findLast(([start]) => start <= t) ?? [];
  if (!reading) return null;
  const pace = { up: 1, down: -1, stopped: 0 }[reading.direction];
  const shown = Math.max(0, reading.clock_s + pace * Math.trunc(t - reading.t));
  return { half, clock: [Math.floor(shown / 60), shown % 60].map((part) => `${part}`.padStart(2, "0")).join(":") };
}

const x = (t) => margin() + ((t - from) / (to - from)) * (canvas.clientWidth - margin());
const timeAt = (px) => from + ((px - margin()) / (canvas.clientWidth - margin())) * (to - from);
const laneTop = (type) => 4 + Object.keys(LANES).indexOf(type) * LANE_PX;

function box(moment, place = x) {
  const [left, right] = moment.type === "goal" ? [place(moment.at) - 3, place(moment.at) + 3] : [place(moment.start), place(moment.end)];
  const [top, width, height] = [laneTop(moment.type) + 3, Math.max(1.5, right - left), LANE_PX - 6];
  if (moment.type !== "player") return [left, top, width, height];
  // Each team has half of the players' lane.
  return [left, moment.teams[0] === match.sides[0] ? top : top + height / 2 + 1, width, height / 2];
}

function penOf(target) {
  [target.width, target.height] = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
  const pen = target.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `12px ${getComputedStyle(canvas).fontFamily}`;
  return pen;
}

// All but the playhead is drawn once for each view, since a long match has thousands of moments.
function drawBackdrop() {
  const pen = penOf((backdrop = document.createElement("canvas")));
  const [width, floor, left] = [canvas.clientWidth, canvas.clientHeight - AXIS_PX, margin()];
  const place = (t) => left + ((t - from) / (to - from)) * (width - left);
  const [start, end] = match.extent;
  const colours = Object.fromEntries([...Object.keys(LANES), "muted", "ground"].map((name) => [name, colour(name)]));
  pen.fillStyle = colours.ground;
  pen.fillRect(left, 0, width, floor);
  pen.fillStyle = `${colours.muted}55`;
  pen.beginPath();
  pen.moveTo(place(start), floor);
  match.peaks.forEach((peak, index) => pen.lineTo(place(start + ((index + 0.5) / match.peaks.length) * (end - start)), floor * (1 - peak)));
  pen.lineTo(place(end), floor);
  pen.fill();
  for (const moment of moments) {
    if (moment.end < from || moment.start > to) continue;
    pen.fillStyle = moment.colour ?? colours[moment.type];
    pen.fillRect(...box(moment, place));
  }
  pen.clearRect(0, 0, left, floor);
  pen.fillStyle = colours.muted;
  if (left) for (const [type, name] of Object.entries(LANES)) pen.fillText(name, 0, laneTop(type) + 15);
  const step = STEPS_S.find((one) => place(from + one) - left >= TICK_PX) ?? to - from;
  const zero = match.clock.length ? match.clock[0][1].t - match.clock[0][1].clock_s : 0;
  for (let t = zero + Math.ceil((from - zero) / step) * step; t < to; t += step) {
    const time = matchTime(t + 0.001);
    pen.fillRect(place(t), floor, 1, 8);
    pen.fillText(time?.clock ?? clock(t), place(t) + 4, floor + 15);
    pen.fillText(time?.half ?? "", place(t) + 4, floor + 30);
  }
}

function draw() {
  if (!match || !canvas.clientWidth) return;
  if (!backdrop) drawBackdrop();
  const pen = penOf(canvas);
  pen.drawImage(backdrop, 0, 0, canvas.clientWidth, canvas.clientHeight);
  pen.beginPath();
  pen.rect(margin(), 0, canvas.clientWidth, canvas.clientHeight);
  pen.clip();
  pen.strokeStyle = pen.fillStyle = "#fff";
  pen.lineWidth = 2;
  if (current) pen.strokeRect(...box(current));
  pen.fillRect(x(playhead) - 1, 0, 2, canvas.clientHeight - AXIS_PX + 6);
}

function showFrom(start, length) {
  const [first, last] = match.extent;
  length = Math.min(Math.max(length, SHORTEST_S), last - first);
  from = Math.max(first, Math.min(start, last - length));
  to = from + length;
  backdrop = null;
  draw();
}

export function zoom(factor, around = playhead) {
  showFrom(around - (around - from) / factor, (to - from) / factor);
}

export function showChart(shownMatch, shownMoments, isNew) {
  [match, moments] = [shownMatch, shownMoments];
  showFrom(from, isNew ? Infinity : to - from);
}

export function showPlayhead(t, moment) {
  const hasLeft = t !== playhead && (t < from || t > to);
  [playhead, current] = [t, moment];
  if (hasLeft) showFrom(t - (to - from) / 4, to - from);
  else draw();
}

export function onChartClick(choose) {
  canvas.onclick = ({ offsetX, offsetY }) => {
    const hit = moments.findLast((moment) => {
      const [left, top, width, height] = box(moment);
      return offsetX >= left - 2 && offsetX <= left + width + 2 && offsetY >= top && offsetY <= top + height;
    });
    // Within the chosen moment a click only moves the playhead, as trimming needs.
    if (offsetX >= margin()) choose(timeAt(offsetX), hit === current ? undefined : hit);
  };
}

canvas.addEventListener("wheel", (turn) => {
  turn.preventDefault();
  if (Math.abs(turn.deltaX) > Math.abs(turn.deltaY)) showFrom(timeAt(margin() + turn.deltaX), to - from);
  else zoom(turn.deltaY < 0 ? 1.3 : 1 / 1.3, timeAt(turn.offsetX));
});
new ResizeObserver(() => match && showFrom(from, to - from)).observe(canvas);
