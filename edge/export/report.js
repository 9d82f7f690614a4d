const $ = (id) => document.getElementById(id);
const video = document.querySelector("video");
let playing = files[0];

function play(t) {
  const file = files.find(({ end }) => t < end) ?? files.at(-1);
  if (file !== playing || video.error) video.src = file.link;
  playing = file;
  $("player").hidden = video.hidden = false;
  $("missing").hidden = true;
  video.currentTime = Math.max(t, file.start) - file.at;
  video.play().catch(() => {});
}

if (video) {
  addEventListener("click", ({ target }) => {
    const moment = target.closest("[data-t]");
    if (moment) play(Number(moment.dataset.t));
  });
  video.onended = () => {
    const next = files[files.indexOf(playing) + 1];
    if (next && next.start - playing.end < 0.1) play(next.start);
  };
  video.onerror = () => {
    video.hidden = true;
    $("missing").hidden = false;
    $("missing").textContent =
      `The video ${playing.name} is not here, or this browser cannot play it. ` +
      `The report looks for it at ${decodeURIComponent(playing.link)}.`;
  };
  $("close").onclick = () => {
    video.pause();
    $("player").hidden = true;
  };
}

$("filter").oninput = ({ target }) => {
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const words = plain(target.value).split(" ");
  for (const row of $("timeline").rows) row.hidden = !words.every((word) => plain(row.textContent).includes(word));
};
