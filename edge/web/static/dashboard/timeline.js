// The last minutes of excitement, with shot boundaries below and highlights behind.
import { $, api, clock, setText } from "../base.js";
import { known, link, on } from "./box.js";

const [SHORTEST_S, LONGEST_S] = [30, 600];
let events = new Map();
let records = "";

function draw() {
  const canvas = $("timeline");
  if (!canvas.offsetParent) return;
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  if (!link.isUp) return;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  const now = link.now();
  const span = Math.min(Math.max(now, SHORTEST_S), LONGEST_S);
  const start = Math.max(0, now - span);
  const x = (t) => ((t - start) / span) * width;
  const floor = height - 16;
  const fill = (colour, ...box) => {
    pen.fillStyle = colour;
    pen.fillRect(...box);
  };
  setText($("span"), `the last ${clock(now - start)}`);
  for (const { t, end } of known.moments) fill("#ff7a4530", x(t), 0, Math.max(2, x(end) - x(t)), floor);
  fill("#243142", 0, floor + 5, x(now), 11);
  const bar = width / span;
  for (const event of events.values()) {
    const tall = Math.max(2, event.score * floor);
    if (event.type === "transition") fill("#93a3b8", x(event.t), floor + 5, 2, 11);
    else fill(event.score > 0.6 ? "#ff7a45" : "#b6f23c", x(event.t), floor - tall, bar > 5 ? bar - 2 : bar, tall);
  }
}

on("activity", (event) => {
  events.set(event.id, event);
  for (const [id, { t }] of events) if (t < event.t - LONGEST_S) events.delete(id);
});
on("match", async (match) => {
  if (records === String(match.records)) return;
  records = String(match.records);
  const fresh = (events = new Map());
  if (!records) return;
  for (const event of await api("/api/events?type=excitement,transition").catch(() => [])) fresh.set(event.id, event);
  draw();
});
addEventListener("hashchange", () => requestAnimationFrame(draw));
setInterval(draw, 1000);
