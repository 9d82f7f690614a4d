// The last minutes of excitement, with shot boundaries below and highlights behind.
import { clock } from "./base.js";

export function drawTimeline(canvas, events, highlights, now) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  const span = Math.min(Math.max(now, 30), 600);
  const start = Math.max(0, now - span);
  const x = (t) => ((t - start) / span) * width;
  const floor = height - 16;
  const fill = (colour, ...box) => {
    pen.fillStyle = colour;
    pen.fillRect(...box);
  };
  document.getElementById("span").textContent = `${clock(start)} to ${clock(now)}`;
  for (const { t, end } of highlights) fill("#ff7a4530", x(t), 0, x(end) - x(t), floor);
  fill("#243142", 0, floor + 5, x(now), 11);
  const bar = width / span;
  for (const event of events) {
    const tall = Math.max(2, event.score * floor);
    if (event.type === "transition") fill("#93a3b8", x(event.t), floor + 5, 2, 11);
    else fill(event.score > 0.6 ? "#ff7a45" : "#b6f23c", x(event.t), floor - tall, bar > 5 ? bar - 2 : bar, tall);
  }
}
