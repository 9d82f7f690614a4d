// Name tags that follow players' heads, and never cover one another.
import { make, setText, showList } from "./base.js";
import { dress } from "./cards.js";

// A player is carried on this far past the last position, and loses the tag after a longer silence.
const CARRIED_S = 0.3;
const LOST_S = 1;
const EARLY_S = 0.15;
const SMOOTHING_S = 0.08;
// Letters, as shares of the picture's height: for somebody far away, and for somebody close.
const [SMALLEST, LARGEST, LEAST_PX] = [0.018, 0.032, 9];
const DRAWN_PX = 20;
const GAP_PX = 2;

const between = (value, low, high) => Math.min(Math.max(value, low), high);
const mix = (from, to, share) => from.map((value, place) => value + (to[place] - value) * share);
const overlap = (one, other) =>
  one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;

function inPixels([x, y, width, height], [roomWidth, roomHeight]) {
  return { left: x * roomWidth, right: (x + width) * roomWidth, top: y * roomHeight, bottom: (y + height) * roomHeight };
}

function bodyAt(track, t) {
  if (!track || t < track[0].t - EARLY_S || t > track.at(-1).t + LOST_S) return null;
  if (track.length === 1 || t <= track[0].t) return track[0].body;
  const next = track.findIndex((sample) => sample.t >= t);
  const [from, to] = next < 0 ? track.slice(-2) : track.slice(next - 1, next + 1);
  return mix(from.body, to.body, (Math.min(t, to.t + CARRIED_S) - from.t) / (to.t - from.t));
}

function makeTag() {
  const label = make("span", { className: "label" }, make("b"), make("span", { dir: "auto" }));
  return make("div", { className: "tag" }, make("i"), label);
}

function fillTag(element, { card }) {
  const [number, name] = element.lastChild.children;
  setText(number, card.number);
  setText(name, card.name);
  dress(element, card.colour);
}

// The lowest free place at or above `top`.
function freePlace(left, top, width, height, taken) {
  for (;;) {
    const place = { left, top, right: left + width, bottom: top + height };
    const blocker = taken.find((other) => overlap(place, other));
    if (!blocker) return place;
    top = blocker.top - height - GAP_PX;
  }
}

export class Tags {
  #layer;
  #options;
  #tracks = new Map();
  #drawnT = 0;

  // `keptS` is how far behind the newest position the drawing may be.
  constructor(layer, { size = 1, most = 12, keptS = 0, isSmoothed = true } = {}) {
    this.#layer = layer;
    this.#options = { size, most, keptS, isSmoothed };
  }

  take(positions) {
    let newestT = 0;
    for (const [id, [t, body]] of Object.entries(positions)) {
      const track = this.#tracks.get(id) ?? [];
      if (!track.length || t > track.at(-1).t) track.push({ t, body });
      this.#tracks.set(id, track);
      newestT = Math.max(newestT, t);
    }
    for (const [id, track] of this.#tracks) {
      while (track.length && track[0].t < newestT - this.#options.keptS - 2 * LOST_S) track.shift();
      if (!track.length) this.#tracks.delete(id);
    }
  }

  // The state is that at `t`. Tags keep clear of the picture's own scoreboard, and of the `obstacles`.
  draw({ players, score }, t, obstacles = []) {
    const { most, isSmoothed } = this.#options;
    const placed = players
      .map((card) => ({ card, body: bodyAt(this.#tracks.get(card.id), t) }))
      .filter(({ card, body }) => card.name && body);
    const largest = [...placed].sort((one, other) => other.body[3] - one.body[3]).slice(0, most);
    // They stay in the order of their coming, so that two tags do not keep changing places.
    showList(this.#layer, placed.filter((one) => largest.includes(one)), ({ card }) => card.id, makeTag, fillTag);
    const ease = isSmoothed ? 1 - Math.exp(-Math.abs(t - this.#drawnT) / SMOOTHING_S) : 1;
    this.#drawnT = t;
    const room = [this.#layer.clientWidth, this.#layer.clientHeight];
    const tags = [...this.#layer.children];
    const sizes = tags.map((tag) => [tag.lastChild.offsetWidth, tag.lastChild.offsetHeight]);
    const taken = score?.box ? [...obstacles, inPixels(score.box, room)] : [...obstacles];
    tags.forEach((tag, place) => this.#place(tag, sizes[place], room, ease, taken));
  }

  #place(tag, [fullWidth, fullHeight], [roomWidth, roomHeight], ease, taken) {
    tag.body = mix(tag.body ?? tag.item.body, tag.item.body, ease);
    const [x, y, bodyWidth, bodyHeight] = tag.body;
    const share = SMALLEST + (LARGEST - SMALLEST) * between((bodyHeight - 0.15) / 0.45, 0, 1);
    const scale = Math.max(LEAST_PX, share * roomHeight * this.#options.size) / DRAWN_PX;
    const [width, height] = [fullWidth * scale, fullHeight * scale];
    const [headX, headY] = [(x + bodyWidth / 2) * roomWidth, y * roomHeight];
    const left = between(headX - width / 2, 0, roomWidth - width);
    const wantedTop = Math.max(0, headY - 1.35 * height);
    // A tag gives way at once, and sinks back slowly.
    const liftPx = this.#options.isSmoothed ? (tag.liftPx ?? 0) * (1 - ease / 3) : 0;
    const place = freePlace(left, Math.max(0, wantedTop - liftPx), width, height, taken);
    const fits = place.top >= 0;
    tag.style.visibility = fits ? "" : "hidden";
    tag.liftPx = fits ? wantedTop - place.top : 0;
    if (!fits) return;
    taken.push(place);
    const [stem, label] = tag.children;
    label.style.transform = `translate(${place.left}px, ${place.top}px) scale(${scale})`;
    stem.style.transform = `translate(${headX}px, ${place.bottom}px) scaleY(${Math.max(0, headY - place.bottom) / DRAWN_PX})`;
  }
}
