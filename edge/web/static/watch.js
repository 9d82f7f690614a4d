import { $, api, follow, make, showCards } from "./base.js";

const list = $("cards");
let tapped = null;

// The card that was tapped while it lasts, and otherwise the newest.
function chosen() {
  const card = tapped?.isConnected ? tapped : list.lastElementChild;
  for (const element of list.children) element.classList.toggle("chosen", element === card);
  $("about").textContent = `React to ${card?.card.name ?? "the game"}`;
  return card?.card.name ?? null;
}

for (const emoji of ["👏", "🔥", "❤️", "😮", "😂", "😢"]) {
  const onclick = () =>
    api("/api/react", "POST", { emoji, player: chosen() }).catch((error) => ($("about").textContent = error.message));
  $("emoji").append(make("button", { onclick }, emoji));
}

follow(
  "/api/state",
  (state) => {
    $("match").textContent = state.match?.join(" v ") ?? "";
    showCards(list, state.cards, state.reactions, (element) => {
      element.onclick = () => {
        tapped = element;
        chosen();
      };
    });
    chosen();
  },
  (isUp) => isUp || showCards(list, []),
);
