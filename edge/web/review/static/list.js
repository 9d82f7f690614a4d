// The filters, and the list of the moments that pass them. Only the rows in sight exist.
import { $, make } from "/static/base.js";

const ROW_PX = 52, SPARE_ROWS = 4;
const typeButtons = [...$("types").children];
const ticked = new Set();
let players = [];
let match, listed = [], current, choose, onFilter;

export const keyOf = (moment) => moment?.ids[0];
export const fullName = ({ number, name, team }) => [number, name || "Not named", team && `(${team})`].filter(Boolean).join(" ");
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const types = () => typeButtons.filter((button) => button.ariaPressed === "true").map((button) => button.dataset.type);

function passes() {
  const [shownTypes, team, words] = [types(), $("only-team").value, plain($("search").value).split(" ").filter(Boolean)];
  const wanted = new Set(players.map(fullName));
  const isWanted = match.people.map((person) => wanted.has(fullName(person)));
  return (moment) =>
    shownTypes.includes(moment.type) &&
    (!team || moment.teams.includes(team)) &&
    (!players.length || moment.people.some((place) => isWanted[place])) &&
    words.every((word) => plain(`${moment.when} ${moment.what} ${moment.who}`).includes(word));
}

// What an export is of: the ticked moments, or else all that the filters leave.
export function selection() {
  const chosen = listed.filter((moment) => ticked.has(keyOf(moment)));
  const picked = chosen.length ? chosen : $("search").value.trim() ? listed : [];
  const request = {
    types: picked.length || types().length < typeButtons.length ? types() : [],
    teams: $("only-team").value ? [$("only-team").value] : [],
    people: players,
    ids: picked.flatMap((moment) => moment.ids),
  };
  const isAll = Object.values(request).every((part) => !part.length) && listed.length === match.moments.length;
  return { request, isAll, isTicked: chosen.length > 0, count: (chosen.length ? chosen : listed).length };
}

export function tick(moment) {
  if (!ticked.delete(keyOf(moment))) ticked.add(keyOf(moment));
  drawRows();
}

function row(moment, place) {
  const cut = moment.when.lastIndexOf(" ");
  const lines = (first, second) => make("div", {}, make("b", {}, first), make("small", {}, second));
  const detail = moment.type === "player" ? `No. ${match.people[moment.people[0]].number}` : `${Math.round(moment.end - moment.start)} s`;
  const box = make("input", { type: "checkbox", checked: ticked.has(keyOf(moment)), ariaLabel: "Tick for export" });
  const element = make(
    "div",
    { className: "moment", role: "option", ariaSelected: moment === current, title: moment.who },
    lines(moment.when.slice(cut + 1), moment.when.slice(0, cut + 1)),
    lines(moment.what, [moment.type !== "goal" && detail, moment.who].filter(Boolean).join(" · ")),
    make("span", { className: "score" }, moment.type === "player" ? "" : moment.score),
    box,
  );
  element.onclick = ({ target }) => (target === box ? tick(moment) : choose(moment));
  element.dataset.type = moment.type;
  element.style.top = `${place * ROW_PX}px`;
  if (moment.colour) element.style.setProperty("--mark", moment.colour);
  return element;
}

function drawRows() {
  const { scrollTop, clientHeight } = $("list");
  const first = Math.max(0, Math.floor(scrollTop / ROW_PX) - SPARE_ROWS);
  const inSight = listed.slice(first, first + Math.ceil(clientHeight / ROW_PX) + 2 * SPARE_ROWS);
  $("rows").replaceChildren(...inSight.map((moment, index) => row(moment, first + index)));
  const { isTicked, count } = selection();
  $("count").textContent = `${listed.length} of ${match.moments.length} moments${isTicked ? `, ${count} ticked` : ""}`;
}

export function markCurrent(moment) {
  current = moment;
  const [list, top] = [$("list"), listed.indexOf(moment) * ROW_PX];
  if (top >= 0) list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + 2 * ROW_PX - list.clientHeight));
  drawRows();
}

function filter() {
  const remover = (person) => {
    const onclick = () => {
      players = players.filter((other) => other !== person);
      filter();
    };
    return make("button", { onclick }, `${fullName(person)} ✕`);
  };
  $("chosen-players").replaceChildren(...players.map(remover));
  listed = match.moments.filter(passes());
  $("rows").style.height = `${listed.length * ROW_PX}px`;
  markCurrent(current);
  onFilter(listed);
}

export function showList(shownMatch, isNew) {
  match = shownMatch;
  if (isNew) ticked.clear();
  players = players.filter((person) => match.people.some((known) => fullName(known) === fullName(person)));
  const team = $("only-team").value;
  $("only-team").replaceChildren(new Option("Both teams", ""), ...match.teams.map((name) => new Option(name, name, false, name === team)));
  $("only-player").replaceChildren(new Option("All players", ""), ...match.people.map((person, place) => new Option(fullName(person), place)));
  filter();
}

export function connectList(chooseMoment, filtered) {
  [choose, onFilter] = [chooseMoment, filtered];
  for (const button of typeButtons) {
    button.onclick = () => {
      button.ariaPressed = button.ariaPressed !== "true";
      filter();
    };
  }
  $("only-player").onchange = ({ target }) => {
    const person = match.people[target.value];
    players = [...players.filter((other) => fullName(other) !== fullName(person)), person];
    target.value = "";
    filter();
  };
  $("only-team").onchange = $("search").oninput = filter;
  $("list").onscroll = drawRows;
  new ResizeObserver(() => match && drawRows()).observe($("list"));
}
