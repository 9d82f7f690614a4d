// Setting a kit's colour, from a still of the picture or by name. Nothing changes until it is saved.
import { $, setText } from "../base.js";
import { link } from "./box.js";
import { attempt, onPress, onSubmit, openDialog } from "./controls.js";
import { fetchPicture, paint } from "./picture.js";

export const KITS = ["home", "away", "goalkeeper"];
const PATCH_PX = 7;
const still = $("kit-picture");

export function showKit(element, colours = []) {
  element.style.setProperty("--kit", colours[0] ?? "");
  element.style.setProperty("--stripe", colours.at(-1) ?? "");
}

async function takeStill() {
  paint(still, (await fetchPicture()).image);
  still.hidden = false;
}

// The middle value of each channel, so that the edge of a digit does not tint it.
function colourAt(x, y) {
  const { data } = still.getContext("2d").getImageData(x - PATCH_PX / 2, y - PATCH_PX / 2, PATCH_PX, PATCH_PX);
  const median = (channel) => data.filter((_, place) => place % 4 === channel).sort()[Math.floor(PATCH_PX ** 2 / 2)];
  return `#${[0, 1, 2].map((channel) => median(channel).toString(16).padStart(2, "0")).join("")}`;
}

export function editKit(team, kit) {
  const save = (colour) => link.send(`/api/teams/${encodeURIComponent(team.name)}/kit`, "PUT", { kit, colour });
  setText($("kit-title"), `${team.name}: ${kit} kit`);
  $("kit-colour").value = team.kits?.[kit]?.join("/") ?? "";
  showKit($("kit-swatch"), team.kits?.[kit]);
  onSubmit($("save-kit"), () => save($("kit-colour").value).then(() => "Saved"));
  onSubmit($("clear-kit"), () => save("").then(() => "Cleared"));
  still.hidden = true;
  openDialog($("kit-dialog"));
  attempt(takeStill);
}

still.onclick = ({ offsetX, offsetY }) => {
  const scale = still.width / still.clientWidth;
  $("kit-colour").value = colourAt(offsetX * scale, offsetY * scale);
  showKit($("kit-swatch"), [$("kit-colour").value]);
};
$("kit-colour").oninput = () => showKit($("kit-swatch"));
onPress($("kit-again"), takeStill);
