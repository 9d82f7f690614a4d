// The score and the match clock, as words and as a strip.
import { make, setText, twoDigits } from "./base.js";

const PACE = { up: 1, down: -1, stopped: 0 };

export function sides(state, teams = []) {
  const names = state.match?.length ? state.match : teams;
  return [
    { side: "home", name: state.score?.home ?? names[0] ?? "Home", score: state.score?.home_score ?? 0 },
    { side: "away", name: state.score?.away ?? names[1] ?? "Away", score: state.score?.away_score ?? 0 },
  ];
}

export function clockText(face, t) {
  const seconds = face ? Math.max(0, face.clock_s + PACE[face.direction] * Math.floor(Math.max(0, t - face.t))) : 0;
  return `${twoDigits(seconds / 60)}:${twoDigits(seconds % 60)}`;
}

export function showStrip(strip, state, t) {
  if (!strip.children.length) {
    strip.append(...["side", "score", "side", "clock"].map((className) => make("span", { className, dir: "auto" })));
  }
  const [home, away] = sides(state);
  const texts = [home.name, `${home.score} – ${away.score}`, away.name, state.clock ? clockText(state.clock, t) : ""];
  texts.forEach((text, place) => setText(strip.children[place], text));
}
