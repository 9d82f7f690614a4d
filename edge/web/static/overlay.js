import { $, follow, query, showCards } from "./base.js";

const list = $("cards");
list.classList.add(...((query.get("position") ?? "").toLowerCase().match(/top|right/g) ?? []));
const delayMs = 1000 * Math.min(Number(query.get("delay")) || 0, 600);
let withdrawn = [];

// A name that the operator hides goes at once, whatever the delay.
const kept = (cards) => cards.filter((card) => !withdrawn.includes(card.id));

follow(
  "/api/state",
  (state) => {
    withdrawn = state.withdrawn;
    for (const element of [...list.children]) if (!kept([element.card]).length) element.remove();
    setTimeout(() => showCards(list, kept(state.cards), state.reactions), delayMs);
  },
  (isUp) => isUp || setTimeout(() => showCards(list, []), delayMs),
);
