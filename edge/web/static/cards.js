// Name cards.
import { make, setText } from "./base.js";

// Names repeat, so people are told apart by team and number.
export const personOf = (card) => `${card.number} ${card.team ?? ""}`;

export function dress(element, colour) {
  const kit = colour ?? "#3b82f6";
  const [red, green, blue] = kit.match(/\w\w/g).map((pair) => parseInt(pair, 16));
  element.style.setProperty("--kit", kit);
  element.style.setProperty("--ink", 0.3 * red + 0.59 * green + 0.11 * blue > 150 ? "#0c1218" : "#fff");
}

// With `dir`, a name that does not fit loses its end, in whichever direction it is written.
export function makeCard(tag = "div") {
  const part = (className, ...children) => make("span", { className }, ...children);
  const words = (className) => make("span", { className, dir: "auto" });
  const about = part("about", words("team"), part("reactions"));
  return make(tag, { className: "card" }, part("number"), part("who", words("name"), about));
}

export function fillCard(element, card, about = card.team ?? "") {
  const reactions = [...(card.reactions ?? [])].sort((one, other) => other[1] - one[1]).slice(0, 3);
  setText(element.querySelector(".number"), card.number);
  setText(element.querySelector(".name"), card.name ?? "No name");
  setText(element.querySelector(".team"), about);
  setText(element.querySelector(".reactions"), reactions.map((pair) => pair.join(" ")).join("  "));
  dress(element, card.colour);
}
