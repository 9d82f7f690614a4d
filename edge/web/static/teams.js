// Today's teams: picking them, uploading a sheet, and correcting numbers and kits.
import { $, api, make } from "./base.js";

export function showTeams(attempt) {
  const send = (...request) => attempt(api(...request).then(draw));
  const path = (team, rest) => `/api/teams/${encodeURIComponent(team.name)}/${rest}`;
  const wear = (team, number, name) => send(path(team, `players/${encodeURIComponent(number)}`), "PUT", { name });

  function kitButton(team, kit) {
    const button = make("button", { className: "kit", title: "Click this, then a shirt in the picture" }, kit);
    if (team.kits?.[kit]?.length) button.style.setProperty("--kit", team.kits[kit][0]);
    button.onclick = () => {
      const preview = $("preview");
      preview.classList.add("picking");
      preview.scrollIntoView({ block: "nearest" });
      preview.onclick = (click) => {
        preview.onclick = null;
        preview.classList.remove("picking");
        const point = [click.offsetX / preview.width, click.offsetY / preview.height];
        send(path(team, "kit"), "PUT", { kit, point });
      };
    };
    return button;
  }

  function member(team, player) {
    const number = make("input", { value: player.number, ariaLabel: `Number of ${player.name}` });
    number.onchange = () => (number.value ? wear(team, number.value, player.name) : wear(team, player.number, ""));
    return make("label", {}, number, player.name);
  }

  function newcomer(team) {
    const [number, name] = ["No.", "Add a player"].map((placeholder) => make("input", { placeholder }));
    number.onchange = name.onchange = () => number.value && name.value && wear(team, number.value, name.value);
    return make("div", {}, number, name);
  }

  function draw({ today, library }) {
    const names = [...new Set(["", ...today.map((team) => team.name), ...library])];
    [$("first"), $("second")].forEach((select, side) => {
      select.replaceChildren(...names.map((name) => new Option(name || "No team", name)));
      select.value = today[side]?.name ?? "";
      select.onchange = () => send("/api/today", "PUT", { teams: [$("first").value, $("second").value].filter(Boolean) });
    });
    const panel = (team) =>
      make(
        "div",
        {},
        make("h3", {}, team.name),
        make("div", { className: "row" }, ...["home", "away", "goalkeeper"].map((kit) => kitButton(team, kit))),
        make("div", { className: "members" }, ...team.players.map((player) => member(team, player)), newcomer(team)),
      );
    $("teams").replaceChildren(...today.slice(0, 2).map(panel));
  }

  $("sheet").onchange = async () => {
    const [file] = $("sheet").files;
    await send(`/api/teams?file=${encodeURIComponent(file.name)}`, "POST", file);
    $("sheet").value = "";
  };
  send("/api/teams");
}
