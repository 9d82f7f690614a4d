// Taking in a team sheet: how it was read and what it will change are shown before it applies.
import { $, make, setText } from "../base.js";
import { link } from "./box.js";
import { attempt, onPress, onSubmit, openDialog } from "./controls.js";
import { showKit } from "./kits.js";

const UPLOAD_S = 60;
const modes = $("modes").form.elements.mode;
let file;

const send = (options) => link.send(`/api/teams?${new URLSearchParams({ file: file.name, ...options })}`, "POST", file, UPLOAD_S);
const player = ({ number, name }) => `${number} ${name}`;
const listed = (items) => items.flatMap((item, place) => [place ? ", " : "", make("bdi", {}, item)]);

function swatch([kit, colours]) {
  const element = make("span", { className: "kit" }, kit);
  showKit(element, colours);
  return element;
}

function describe(team, change) {
  const line = (className, words, items) => (items.length ? make("p", { className }, make("b", {}, `${words}: `), ...listed(items)) : "");
  const lines = [
    line("removed", "Removes", change.removed.map(player)),
    line("", "Adds", change.is_new ? [] : change.added.map(player)),
    line("", "Renumbers", change.renumbered.map(([was, now]) => `${now.name} from ${was.number} to ${now.number}`)),
    line("", "Changes the kits", change.is_new ? [] : Object.keys(change.kits)),
  ];
  return make(
    "div",
    {},
    make("h4", { dir: "auto" }, change.team + (change.is_new ? " (a new team)" : "")),
    line("muted", team.players.length === 1 ? "1 player" : `${team.players.length} players`, team.players.map(player)),
    make("div", { className: "row" }, ...Object.entries(team.kits ?? {}).map(swatch)),
    ...lines,
    change.is_new || lines.some(Boolean) ? "" : make("p", {}, "Nothing changes."),
  );
}

async function preview(options = {}) {
  const read = await send({ preview: 1, ...options });
  $("warnings").replaceChildren(...read.warnings.map((warning) => make("li", {}, warning)));
  $("changes").replaceChildren(...read.teams.map((team, place) => describe(team, read.changes[place])));
  const waiting = read.changes.some(({ team }) => !read.today.includes(team));
  const today = read.today.length ? `Today's teams will be: ${read.today.join(" v ")}.` : "";
  setText($("then-today"), `${today} ${waiting ? "The rest are kept in the library, to be picked." : ""}`);
  return read;
}

async function begin(chosen) {
  file = chosen;
  const read = await preview();
  const removes = read.changes.some((change) => change.removed.length);
  $("modes").hidden = !removes;
  for (const radio of modes) {
    radio.required = read.needs_mode;
    radio.checked = removes && !read.needs_mode && radio.value === "replace";
  }
  openDialog($("sheet-dialog"));
}

async function apply() {
  const { changes } = await send(modes.value ? { mode: modes.value } : {});
  const removed = changes.flatMap((change) => change.removed.map(player));
  return removed.length ? `Applied. Removed ${removed.join(", ")}` : "Applied";
}

$("upload").onclick = () => $("sheet").click();
$("sheet").onchange = () =>
  attempt(async () => {
    const [chosen] = $("sheet").files;
    if (!chosen) return;
    // A copy, so that what is applied is what was previewed. Clearing lets the same file be chosen again.
    const copy = new File([await chosen.arrayBuffer()], chosen.name);
    $("sheet").value = "";
    await begin(copy);
  });
$("modes").onchange = () => attempt(() => preview({ mode: modes.value }));
onPress($("paste"), () => openDialog($("paste-dialog")));
onPress($("read-pasted"), () => {
  const name = $("pasted-team").value.trim().replaceAll("/", "-") || "Team";
  return begin(new File([$("pasted").value], `${name}.txt`));
});
onSubmit($("apply-sheet"), apply);
