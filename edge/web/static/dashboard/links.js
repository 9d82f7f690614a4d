// The links to share, and making new ones.
import { $, api, make, showList } from "../base.js";
import { link, on } from "./box.js";
import { attempt, confirmFirst, onPress } from "./controls.js";

// Each is folded away, so that the operator's is not shown to a fan by mistake.
function makeLink({ for: who, url, qr }) {
  const code = qr ? make("img", { src: qr, alt: `QR code of the link for: ${who}` }) : "";
  return make("details", {}, make("summary", {}, who), code, make("a", { href: url, target: "_blank" }, url));
}

async function show() {
  const links = await api("/api/links");
  showList($("links"), links, ({ url }) => url, makeLink);
  $("new-links").hidden = !links[0].qr;
}

async function renew() {
  const [operators] = await link.send("/api/links", "POST");
  history.replaceState(null, "", `${new URL(operators.url).search}#setup`);
  location.reload();
}

onPress($("new-links"), () => {
  const consequence = "Every old link ends at once, the overlay's too, and that cannot be undone. This page goes on.";
  confirmFirst("Make new links?", consequence, "End the old links", renew);
});
on("link", (isUp) => isUp && attempt(show));
