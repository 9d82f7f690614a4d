// The form for the chosen moment, and the history of edits.
import { $, clock, make } from "/static/base.js";
import { fullName } from "./list.js";

let match, current;
const exactly = (t) => `${clock(t)}.${Math.floor((t % 1) * 10 + 1e-6)}`;

function seconds(text) {
  const t = text.replace(",", ".").split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
  if (!text.trim() || !Number.isFinite(t)) throw new Error(`“${text}” is not a time like 1:30.5`);
  return t;
}

function showPerson(person) {
  for (const field of ["number", "name", "team"]) $(field).value = person?.[field] ?? "";
}

export function showEditor(shownMatch, moment) {
  [match, current] = [shownMatch, moment];
  $("form").hidden = !moment;
  if (!moment) return;
  for (const part of $("form").querySelectorAll("[data-for]")) part.hidden = !part.dataset.for.includes(moment.type);
  [$("label").value, $("label").placeholder] = [moment.label, moment.what];
  [$("start").value, $("end").value] = [exactly(moment.start), exactly(moment.end)];
  const place = moment.type === "goal" ? moment.scorer : moment.people[0];
  $("role").textContent = moment.type === "goal" ? "Scorer" : "Player";
  const options = match.people.map((person, index) => new Option(fullName(person), index, false, index === place));
  $("person").replaceChildren(new Option("Type one in", ""), ...options);
  $("team-names").replaceChildren(...match.teams.map((team) => new Option(team)));
  $("everywhere").checked = false;
  showPerson(match.people[place] ?? { team: moment.teams[0] });
}

export function focusEditor() {
  const field = { highlight: $("label"), goal: $("person"), player: $("name") }[current?.type];
  field?.focus();
  field?.select?.();
}

// The action that saves the form, or null if nothing in it has changed.
export function formAction() {
  if (current.type !== "highlight") {
    const [name, team, number] = ["name", "team", "number"].map((field) => $(field).value);
    return { action: "name", targets: current.ids, name, team, number, everywhere: $("everywhere").checked };
  }
  const changes = {};
  if ($("label").value !== current.label) changes.label = $("label").value;
  if ($("start").value !== exactly(current.start)) changes.start_s = seconds($("start").value);
  if ($("end").value !== exactly(current.end)) changes.end_s = seconds($("end").value);
  return Object.keys(changes).length ? { action: "change", target: current.ids[0], ...changes } : null;
}

export function showHistory(edits, undo) {
  const entry = (edit) =>
    make(
      "li",
      { className: edit.undone ? "undone" : "" },
      make("span", { className: "muted" }, edit.when),
      make("span", {}, edit.text),
      make("button", { onclick: () => undo(edit) }, edit.undone ? "Redo" : "Undo"),
    );
  const standing = edits.filter((edit) => !edit.undone).length;
  $("edit-count").textContent = `${standing || "No"} edit${standing === 1 ? "" : "s"}`;
  $("history").replaceChildren(...edits.map(entry).reverse());
  $("undo").disabled = !standing;
}

$("person").onchange = ({ target }) => showPerson(match.people[target.value]);
$("person").onkeydown = ({ key }) => key === "Enter" && $("form").requestSubmit();
