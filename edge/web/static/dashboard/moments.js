// The match's highlights, their clips and the reel.
import { $, checked, make, sentence, setText, showList, url } from "../base.js";
import { command, on } from "./box.js";
import { hold, onPress, openDialog, toast } from "./controls.js";

function play({ clip }) {
  $("clip").src = $("save-clip").href = url(`/api/clips/${encodeURIComponent(clip)}`);
  openDialog($("clip-dialog"));
}

function makeRow({ id, type }) {
  const isGoal = type === "goal";
  const withdraw = () => command("hide", { target: id }).then(() => (isGoal ? "The goal is withdrawn" : "Hidden"));
  const line = (className) => make("span", { className, dir: "auto" });
  const row = make("li", {}, make("div", {}, make("span", { className: "kind" }), make("time"), line("label"), line("names")));
  row.append(
    onPress(make("button", { className: "play" }, "Play"), () => play(row.item)),
    onPress(make("button", {}, isGoal ? "Disallow" : "Hide"), withdraw),
  );
  return row;
}

function fillRow(row, moment) {
  const [kind, time, label, names] = row.firstChild.children;
  const length = moment.type === "highlight" ? ` · ${Math.round(moment.end - moment.t)} s` : "";
  row.dataset.kind = moment.kind;
  const kindWord = moment.kind || "highlight";
  setText(kind, moment.is_marked && kindWord !== "mark" ? `${kindWord}, marked` : kindWord);
  setText(time, moment.when + length);
  setText(label, moment.label || sentence(kindWord));
  setText(names, moment.names.join(", "));
  row.querySelector(".play").hidden = !moment.is_playable;
}

async function downloadReel() {
  toast("Making the reel…");
  const reel = await (await checked(await fetch(url("/api/reel.mp4")))).blob();
  make("a", { href: URL.createObjectURL(reel), download: "reel.mp4" }).click();
  return "The reel is ready";
}

on("moments", (moments) => {
  showList($("moment-list"), moments, ({ id }) => id, makeRow, fillRow);
  hold($("moment-list"));
  setText($("count"), moments.length || "");
  $("reel").disabled = !moments.some((moment) => moment.is_playable);
});
onPress($("reel"), downloadReel);
$("clip-dialog").onclose = () => $("clip").pause();
$("clip").onerror = () => toast("This browser cannot play the clip. Download it instead", true);
