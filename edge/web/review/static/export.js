// The export dialog. Closing it abandons an export that is under way.
import { $, api, make, url } from "/static/base.js";
import { selection } from "./list.js";

let running = null;

export function openExport(path) {
  const { request, isAll, isTicked, count } = selection();
  const moments = `${count} ${isTicked ? "ticked" : "listed"} moment${count === 1 ? "" : "s"}`;
  $("scope").textContent = isAll ? "The whole match. Filter the list or tick moments to export fewer." : `Of the ${moments}.`;
  $("export-problem").hidden = true;
  const buttons = [...$("formats").children];
  for (const button of buttons) {
    button.disabled = !count && !isAll;
    button.onclick = async () => {
      const options = { format: button.dataset.format, length_s: 60 * $("minutes").value, tags: $("tags").checked };
      for (const one of buttons) one.disabled = true;
      await download(path, { ...request, ...options });
      for (const one of buttons) one.disabled = false;
    };
  }
  $("export").showModal();
}

async function download(path, request) {
  const { signal } = (running = new AbortController());
  [$("progress").hidden, $("progress").value, $("export-problem").hidden] = [false, 0, true];
  $("close-export").textContent = "Cancel";
  const watch = setInterval(() => api("/api/progress").then((share) => ($("progress").value = share), () => {}), 500);
  try {
    const response = await fetch(url(`${path}/export`), { method: "POST", body: JSON.stringify(request), signal });
    if (!response.ok) throw new Error((await response.json().catch(() => ({}))).error ?? response.statusText);
    const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
    const href = URL.createObjectURL(await response.blob());
    make("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    [$("export-problem").hidden, $("export-problem").textContent] = [signal.aborted, error.message];
  }
  clearInterval(watch);
  [$("progress").hidden, $("close-export").textContent] = [true, "Close"];
}

$("close-export").onclick = () => $("export").close();
$("export").onclose = () => running?.abort();
