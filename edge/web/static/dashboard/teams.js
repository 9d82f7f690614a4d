// Today's teams: picking them, and editing their players.
import { $, make, setText, showList } from "../base.js";
import { known, link, on } from "./box.js";
import { attempt, onPress, onSubmit, openDialog } from "./controls.js";
import { KITS, editKit, showKit } from "./kits.js";
import { fillMember, makeMember } from "./members.js";

const selects = [$("first"), $("second")];

// The box knows no sides for a lone team, so it stays in the list where it was chosen.
function showChoice() {
  const { today, library } = known.teams;
  const playing = today.length > 2 ? [] : today.map((team) => team.name);
  const isSecondAlone = playing.length === 1 && selects[1].chosen === playing[0];
  const names = [...new Set(["", ...library, ...playing])];
  selects.forEach((select, side) => {
    showList(select, names, String, (name) => new Option(name || "No team", name));
    select.value = select.chosen = (isSecondAlone ? ["", ...playing] : playing)[side] ?? "";
  });
}

// Choosing the other side's team swaps the two.
async function pick(select, other) {
  if (select.value && select.value === other.value) other.value = select.chosen;
  for (const one of selects) one.chosen = one.value;
  const teams = selects.map(({ value }) => value).filter(Boolean);
  await attempt(async () => (known.teams = await link.send("/api/today", "PUT", { teams })));
  showChoice();
}

// Edits are typed in a dialog, which no news from the box redraws.
function editPlayer(team, player = { number: "", name: "" }) {
  const path = (number) => `/api/teams/${encodeURIComponent(team.name)}/players/${encodeURIComponent(number)}`;
  setText($("player-title"), player.name ? team.name : `A new player for ${team.name}`);
  $("player-number").value = player.number;
  $("player-name").value = player.name;
  $("remove-player").hidden = !player.name;
  onSubmit($("save-player"), async () => {
    const number = $("player-number").value.trim();
    if (!/\d/.test(number)) throw new Error("a player needs a number");
    await link.send(path(number), "PUT", { name: $("player-name").value, was: player.number });
    return "Saved";
  });
  onSubmit($("remove-player"), () => link.send(path(player.number), "PUT", { name: "" }).then(() => `Removed ${player.name}`));
  openDialog($("player-dialog"));
}

function makeSquad() {
  const kit = (name) => onPress(make("button", { className: "kit" }, name), () => editKit(squad.item, name));
  const squad = make(
    "section",
    {},
    make("h3", { dir: "auto" }),
    make("div", { className: "row kits" }, ...KITS.map(kit)),
    make("div", { className: "members" }),
    onPress(make("button", {}, "Add a player"), () => editPlayer(squad.item)),
  );
  return squad;
}

function fillSquad(squad, team) {
  const [heading, kits, members] = squad.children;
  setText(heading, team.name);
  KITS.forEach((kit, place) => showKit(kits.children[place], team.kits?.[kit]));
  const create = () => {
    const button = makeMember();
    return onPress(button, () => editPlayer(squad.item, button.item));
  };
  showList(members, team.players, ({ number }) => number, create, fillMember);
}

selects.forEach((select, side) => (select.onchange = () => pick(select, selects[1 - side])));
on("teams", ({ today }) => {
  showChoice();
  showList($("teams"), today, ({ name }) => name, makeSquad, fillSquad);
});
