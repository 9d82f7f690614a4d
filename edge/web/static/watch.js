import { $, make, sentence, setText, showList } from "./base.js";
import { fillCard, makeCard, personOf } from "./cards.js";
import { Link, NO_STATE } from "./link.js";
import { showStrip } from "./scoreboard.js";

// A player who has left stays chosen this long: one that the page chose, and one that the fan tapped.
const [KEPT_S, TAPPED_KEPT_S] = [4, 20];
// The page never goes straight from one player to another, since a thumb may be on its way.
const BETWEEN_S = 2;
const ANSWER_S = 4;
const nowS = () => performance.now() / 1000;
let state = NO_STATE;
// No `card` is the game. It lasts `keptS` from when it was last seen.
let chosen = { card: null, seenS: 0, keptS: 0 };
let answerTimer;

function choose(card, keptS) {
  chosen = { card, seenS: nowS(), keptS };
}

function reviewChoice() {
  const { card, seenS, keptS } = chosen;
  const shown = card && state.names.find((one) => personOf(one) === personOf(card));
  const isOver = nowS() - seenS > keptS;
  if (shown) choose(shown, keptS);
  else if (card && (isOver || isWithdrawn(card))) choose(null, BETWEEN_S);
  else if (isOver && state.names.length) choose(state.cards[0] ?? state.names.at(-1), KEPT_S);
}

const isWithdrawn = (card) =>
  state === NO_STATE || state.withdrawn.includes(card.id) || state.names.some(({ id }) => id === card.id);

function makeChoice() {
  const button = makeCard("button");
  button.onclick = () => {
    choose(button.item, TAPPED_KEPT_S);
    draw();
  };
  return button;
}

function draw() {
  reviewChoice();
  const isChosen = (card) => Boolean(chosen.card) && personOf(card) === personOf(chosen.card);
  const gone = chosen.card && !state.names.some(isChosen) ? [chosen.card] : [];
  showList($("cards"), [...gone, ...state.names], personOf, makeChoice, (button, card) => {
    fillCard(button, card, gone.includes(card) ? "Left the picture" : undefined);
    button.classList.toggle("gone", gone.includes(card));
    button.setAttribute("aria-pressed", isChosen(card));
  });
  $("game").setAttribute("aria-pressed", !chosen.card);
  setText($("about"), `React to ${chosen.card?.name ?? "the game"}`);
  setText($("match"), state.match?.join(" v ") ?? state.programme ?? "");
  $("scoreboard").hidden = !state.score && !state.clock;
  showStrip($("scoreboard"), state, link.now());
}

function notify(text) {
  setText($("notice"), text);
  $("notice").hidden = !text;
}

function answer(text, isRefused) {
  setText($("answer"), text);
  $("answer").classList.toggle("refused", isRefused);
  clearTimeout(answerTimer);
  answerTimer = setTimeout(() => setText($("answer"), ""), 1000 * ANSWER_S);
}

async function react(emoji) {
  const { name, team, number } = chosen.card ?? {};
  try {
    const counted = await link.send("/api/react", "POST", { emoji, player: name, team, number });
    answer(`${emoji} sent for ${counted.player ?? "the game"}`, false);
  } catch (error) {
    answer(error.status ? sentence(error.message) : "Not sent: no connection", true);
  }
}

function takeState(next) {
  state = next;
  notify((state.inputs.video ?? "up") === "up" ? "" : "There is no picture from the camera.");
  draw();
}

const link = new Link({ state: takeState }, (isUp) => {
  takeState(NO_STATE);
  if (!isUp) notify("No connection. Reconnecting…");
});
$("emoji").append(...["👏", "🔥", "❤️", "😮", "😂", "😢"].map((emoji) => make("button", { onclick: () => react(emoji) }, emoji)));
$("game").onclick = () => {
  choose(null, TAPPED_KEPT_S);
  draw();
};
setInterval(draw, 250);
