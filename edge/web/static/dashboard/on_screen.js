// Who is on screen, each in a row that stays put, to be hidden or corrected.
import { $, make, showList } from "../base.js";
import { fillCard, makeCard, personOf } from "../cards.js";
import { NO_STATE } from "../link.js";
import { command, known, on } from "./box.js";
import { hold, onPress, onSubmit, openDialog } from "./controls.js";
import { fillMember, makeMember } from "./members.js";

// Somebody who has left can still be hidden for a while, unless a newcomer needs the row.
const LINGER_MS = 6000;
let rows = [];
let record;

function seat(cards, nowMs) {
  const isSame = (one, other) => one.id === other.id || (one.name && other.name && personOf(one) === personOf(other));
  for (const row of rows) row.isHere = false;
  const newcomers = [];
  for (const card of cards) {
    const row = rows.find((one) => !one.isHere && one.card && isSame(one.card, card));
    if (row) Object.assign(row, { card, isHere: true, seenMs: nowMs });
    else newcomers.push(card);
  }
  for (const card of newcomers) {
    const free = rows.findIndex((row) => !row.isHere);
    rows[free < 0 ? rows.length : free] = { key: `${card.id} ${nowMs}`, card, isHere: true, seenMs: nowMs, isNew: true };
  }
  for (const row of rows) if (nowMs - row.seenMs > LINGER_MS) row.card = null;
  while (rows.length && !rows.at(-1).card) rows.pop();
}

function chooseName(card) {
  const choice = (team, { number, name }) =>
    onSubmit(fillMember(makeMember(), { number, name }), async () => {
      await command("correct", { target: card.id, team: team.name, number });
      return `Now named ${name}`;
    });
  const squad = (team) => make("div", {}, make("h2", { dir: "auto" }, team.name), ...team.players.map((one) => choice(team, one)));
  if (!known.teams.today.length) throw new Error("there are no teams to choose from. Add them in Set-up");
  $("choices").replaceChildren(...known.teams.today.map(squad));
  openDialog($("correct-dialog"));
}

function makeRow() {
  const element = makeCard();
  const hide = () => command("hide", { target: element.item.card.id }).then(() => "Hidden");
  element.append(
    onPress(make("button", {}, "Correct"), () => chooseName(element.item.card)),
    onPress(make("button", {}, "Hide"), hide),
  );
  return element;
}

function fillRow(element, row) {
  const { card, isHere } = row;
  if (row.isNew) hold(element);
  row.isNew = false;
  const isHidden = !card || known.state.withdrawn.includes(card.id);
  const hasLeft = !isHere || card.left_t !== null;
  if (isHidden) fillCard(element, { number: "", name: card ? "Hidden" : "", colour: "#243142" });
  else fillCard(element, card, hasLeft ? "Left the picture" : undefined);
  element.classList.toggle("gone", hasLeft);
  element.classList.toggle("vacant", !card);
  for (const button of element.querySelectorAll("button")) button.disabled = isHidden;
}

function show() {
  const { state } = known;
  if (state === NO_STATE || state.inputs.video !== "up") rows = [];
  seat([...state.names, ...state.players.filter((card) => !card.name)], performance.now());
  showList($("cards"), rows, (row) => row.key, makeRow, fillRow);
}

on("state", show);
on("match", ({ records }) => {
  if (record !== records.at(-1)) rows = [];
  record = records.at(-1);
  show();
});
setInterval(show, 500);
