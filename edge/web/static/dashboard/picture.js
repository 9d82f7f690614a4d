// The live picture, with tags on it, and words over it when it is not live.
import { $, checked, make, setText, showList, timeout, url } from "../base.js";
import { NO_STATE } from "../link.js";
import { Tags } from "../tags.js";
import { known, link, on } from "./box.js";

const [STEP_MS, STALE_MS, PATIENCE_S] = [200, 4000, 4];
const FEED_PROBLEMS = { down: "No picture: the camera or stream is down", no_signal: "No signal from the camera" };
// The tags move with the pictures, which come too seldom for smoothing to help.
const tags = new Tags($("tags"), { keptS: PATIENCE_S, isSmoothed: false });
let shownT = -Infinity;
let shownMs = -Infinity;

export async function fetchPicture() {
  const response = await checked(await fetch(url("/api/preview.jpg"), { signal: timeout(PATIENCE_S) }));
  return { t: Number(response.headers.get("X-Media-Time")), image: await createImageBitmap(await response.blob()) };
}

export function paint(canvas, image) {
  if (canvas.width !== image.width || canvas.height !== image.height) [canvas.width, canvas.height] = [image.width, image.height];
  canvas.getContext("2d").drawImage(image, 0, 0);
  image.close();
}

function showState() {
  const { inputs, sport, view, audio, replay } = known.state;
  const isStale = performance.now() - shownMs > STALE_MS;
  const problem = link.isUp ? (FEED_PROBLEMS[inputs.video] ?? (isStale ? "Waiting for the picture…" : "")) : "No connection";
  setText($("no-picture"), problem);
  $("screen").classList.toggle("stale", Boolean(problem));
  const troubles = Object.entries(inputs).filter(([input, state]) => input !== "video" && state !== "up");
  const pills = [...troubles.map((pair) => [pair.join(" "), "bad"]), ...[replay && "replay", sport, view, audio].map((word) => [word, ""])];
  const words = (name) => name.replace("speech_", "speech + ").replaceAll("_", " ");
  showList($("pills"), pills.filter(([name]) => name), String, ([name, className]) => make("span", { className }, words(name)));
  tags.draw(problem ? NO_STATE : known.state, shownT);
}

async function showNext() {
  const { t, image } = await fetchPicture();
  $("frame").style.setProperty("--shape", image.width / image.height);
  paint($("preview"), image);
  if (t !== shownT) shownMs = performance.now();
  shownT = t;
}

// A picture that nobody sees is not asked for, so it costs the box nothing.
async function keepShowing() {
  for (;;) {
    const pause = new Promise((resolve) => setTimeout(resolve, STEP_MS));
    if (link.isUp && !document.hidden && $("screen").offsetParent) await showNext().catch(() => {});
    showState();
    await pause;
  }
}

on("state link", showState);
on("positions", (moved) => tags.take(moved));
keepShowing();
