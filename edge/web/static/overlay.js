import { $, query, showList } from "./base.js";
import { fillCard, makeCard, personOf } from "./cards.js";
import { Link, NO_STATE } from "./link.js";
import { showStrip } from "./scoreboard.js";
import { Tags } from "./tags.js";

const COMPLAINT_S = 15;

function complain(text) {
  $("notice").append(`${text}. `);
  $("notice").hidden = false;
  setTimeout(() => ($("notice").hidden = true), 1000 * COMPLAINT_S);
}

function numberOption(name, usual, low, high) {
  if (!query.get(name)) return usual;
  const value = Number(query.get(name).replace(",", ".").replace(/s$/, ""));
  if (value >= low && value <= high) return value;
  complain(`${name} must be a number from ${low} to ${high}`);
  return usual;
}

function wordOption(name, ...choices) {
  const word = query.get(name)?.toLowerCase() || choices[0];
  if (choices.includes(word)) return word;
  complain(`${name} must be one of ${choices.join(", ")}`);
  return choices[0];
}

const delayS = numberOption("delay", 0, 0, 600);
const size = numberOption("size", 1, 0.5, 3);
const names = wordOption("names", "cards", "tags", "both", "none");
const scoreboard = wordOption("scoreboard", "auto", "always", "never");
const hasTags = names === "tags" || names === "both";
const hasCards = names === "cards" || names === "both";
const tags = new Tags($("tags"), { size, most: numberOption("most_tags", 12, 1, 30), keptS: delayS });
document.body.classList.add(...((query.get("position") ?? "").toLowerCase().match(/top|right/g) ?? []));
document.body.style.setProperty("--size", size);

// The state on air comes first, and then those that the delay holds back.
let queue = [{ state: NO_STATE }];

function draw() {
  const [{ state }] = queue;
  showList($("cards"), hasCards ? state.cards : [], personOf, () => makeCard(), fillCard);
  const isOurs = state.score ? !state.score.is_on_board : Boolean(state.clock);
  const isWanted = scoreboard === "always" || (scoreboard === "auto" && isOurs);
  $("scoreboard").hidden = !isWanted || state === NO_STATE;
  showStrip($("scoreboard"), state, link.now() - delayS);
}

function drawTags() {
  const obstacles = [$("scoreboard"), ...$("cards").children].map((element) => element.getBoundingClientRect());
  tags.draw(queue[0].state, link.now() - delayS, obstacles);
  requestAnimationFrame(drawTags);
}

// A name that the operator hides or corrects must not go on air, whatever the delay, nor must its earlier sightings.
function amendQueue(newest) {
  const now = new Map([...newest.names, ...newest.players].map((card) => [card.id, card]));
  const isCorrected = (card) => now.has(card.id) && personOf(now.get(card.id)) !== personOf(card);
  const held = queue.flatMap(({ state }) => state.names);
  const wrong = new Set(held.filter((card) => newest.withdrawn.includes(card.id) || isCorrected(card)).map(personOf));
  if (!wrong.size) return;
  const amended = (cards) =>
    cards.flatMap((card) => {
      if (isCorrected(card)) return [now.get(card.id)];
      return wrong.has(personOf(card)) ? [] : [card];
    });
  for (const entry of queue) {
    const { players, names, cards } = entry.state;
    entry.state = { ...entry.state, players: amended(players), names: amended(names), cards: amended(cards) };
  }
}

function takeState(state) {
  amendQueue(state);
  const entry = { state };
  queue.push(entry);
  draw();
  setTimeout(() => {
    queue.splice(0, queue.indexOf(entry));
    draw();
  }, 1000 * delayS);
}

const link = new Link({ state: takeState, ...(hasTags && { positions: (moved) => tags.take(moved) }) }, () => {
  queue = [{ state: NO_STATE }];
  draw();
});
setInterval(draw, 250);
if (hasTags) drawTags();
