// Plays a match on its own time: the file itself, or a stream that the server makes from any point.
import { $, url } from "/static/base.js";

const AHEAD_S = 15, BEHIND_S = 60, RUN_UP_S = 0.2, END_S = 0.25;
const TYPE = 'video/mp4; codecs="avc1.640028, mp4a.40.2"';
export const video = $("video");
let shown = { ranges: [], missing: [] };
let opened = new AbortController();

const once = (target, name) => new Promise((resolve) => target.addEventListener(name, resolve, { once: true }));
const rangeAt = (t) => shown.ranges.find(([start, end]) => start - RUN_UP_S <= t && t < end);

function explain(text) {
  $("blank").hidden = !text;
  $("blank").textContent = text;
}

function explainGap() {
  const missing = shown.missing.join(", ");
  if (rangeAt(now()) || (shown.ranges.length && !missing)) explain("");
  else if (shown.ranges.length) explain(`No picture here: ${missing} was not found. Play goes on to the next clip.`);
  else explain(`There is no picture: ${missing} was not found. Start review with --video to say where it is.`);
}

// With no picture at all, the playhead still moves, so that moments can be edited.
let blindT = 0;
export const now = () => (shown.ranges.length ? video.currentTime : blindT);

export function seek(t) {
  const range = rangeAt(t);
  blindT = t;
  if (shown.ranges.length) video.currentTime = range ? Math.max(t, range[0]) : t;
  video.dispatchEvent(new Event("timeupdate"));
}

export function togglePlay() {
  if (!video.paused) return video.pause();
  const [start] = shown.ranges.find(([, end]) => now() < end - END_S) ?? shown.ranges[0] ?? [];
  if (start === undefined) return;
  if (!rangeAt(now()) || !rangeAt(now() + END_S)) seek(start);
  video.play().catch(() => {});
}

export function openVideo(path, description, startT) {
  opened.abort();
  opened = new AbortController();
  shown = description;
  video.removeAttribute("src");
  video.load();
  if (shown.direct) video.src = url(`${path}/video`);
  else if (shown.ranges.length) stream(path, opened.signal);
  seek(Math.max(startT, shown.ranges[0]?.[0] ?? 0));
}

async function stream(path, closed) {
  const source = new (window.MediaSource ?? window.ManagedMediaSource)();
  video.disableRemotePlayback = true;
  video.src = URL.createObjectURL(source);
  await once(source, "sourceopen");
  URL.revokeObjectURL(video.src);
  source.duration = shown.ranges.at(-1)[1];
  const buffer = source.addSourceBuffer(TYPE);
  let feed = { stop: new AbortController(), done: Promise.resolve() };

  async function change(operation) {
    operation();
    await once(buffer, "updateend");
  }

  async function feedFrom(from, signal) {
    signal.throwIfAborted();
    buffer.abort();
    await change(() => buffer.remove(0, Infinity));
    buffer.timestampOffset = from;
    const response = await fetch(url(`${path}/stream?from=${from}`), { signal });
    if (!response.ok) throw new Error((await response.json()).error);
    const reader = response.body.getReader();
    for (let chunk; !(chunk = await reader.read()).done; ) {
      await change(() => buffer.appendBuffer(chunk.value));
      if (!buffer.buffered.length) continue;
      const first = buffer.buffered.start(0);
      if (now() < first && now() >= from) video.currentTime = first;
      if (first < now() - 2 * BEHIND_S) await change(() => buffer.remove(0, now() - BEHIND_S));
      // Not reading is what makes the server stop encoding.
      while (lastBuffered() > now() + AHEAD_S && !signal.aborted) await new Promise((wake) => setTimeout(wake, 100));
    }
  }

  const lastBuffered = () => (buffer.buffered.length ? buffer.buffered.end(buffer.buffered.length - 1) : 0);

  function follow() {
    const t = now();
    const { buffered } = buffer;
    if (!feed.stop.signal.aborted && buffered.length && buffered.start(0) <= t && t < lastBuffered()) return;
    feed.stop.abort();
    const range = rangeAt(t);
    if (!range) return;
    const stop = new AbortController();
    const from = Math.max(range[0], Math.min(t, range[1] - 1) - RUN_UP_S);
    const done = feed.done
      .then(() => feedFrom(from, stop.signal))
      .catch((error) => {
        if (!stop.signal.aborted) explain(`The picture stopped: ${error.message}.`);
        stop.abort();
      });
    feed = { stop, done };
  }

  video.addEventListener("seeking", follow, { signal: closed });
  closed.addEventListener("abort", () => feed.stop.abort());
  follow();
}

video.addEventListener("timeupdate", explainGap);
for (const name of ["seeking", "waiting", "seeked", "canplay", "emptied"]) {
  video.addEventListener(name, () => $("screen").classList.toggle("loading", ["seeking", "waiting"].includes(name)));
}
video.addEventListener("error", () => explain("This browser cannot play the video."));

// A stream runs dry just before its end; the next clip, if there is one, follows.
video.addEventListener("waiting", () => {
  if (video.paused || (rangeAt(now() + END_S) && rangeAt(now()))) return;
  const next = shown.ranges.find(([start]) => start > now());
  if (next) seek(next[0]);
  else video.pause();
});
