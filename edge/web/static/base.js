// What the three pages share: the API, the live state and name cards.
export const query = new URLSearchParams(location.search);
export const $ = (id) => document.getElementById(id);

export function url(path) {
  const address = new URL(path, location.origin);
  if (query.has("token")) address.searchParams.set("token", query.get("token"));
  return address.href;
}

export async function api(path, method = "GET", body = undefined) {
  const response = await fetch(url(path), { method, body: body instanceof Blob ? body : JSON.stringify(body) });
  if (!response.ok) throw new Error((await response.json().catch(() => ({}))).error ?? response.statusText);
  return response.json();
}

// A browser gives up on a stream after an HTTP error, so reconnecting is done here.
export function follow(path, onMessage, onLink = () => {}) {
  const stream = new EventSource(url(path));
  stream.onopen = () => onLink(true);
  stream.onmessage = (message) => onMessage(JSON.parse(message.data));
  stream.onerror = () => {
    stream.close();
    onLink(false);
    setTimeout(() => follow(path, onMessage, onLink), 1000);
  };
}

// Strings become text nodes, never markup.
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function clock(t) {
  const two = (value) => String(Math.floor(value)).padStart(2, "0");
  return `${t >= 3600 ? `${Math.floor(t / 3600)}:` : ""}${two((t / 60) % 60)}:${two(t % 60)}`;
}

function makeCard(card) {
  const part = (className, ...children) => make("div", { className }, ...children);
  const element = part(
    "card",
    part("number", card.number),
    part("who", part("name", card.name ?? "No name"), part("team", card.team ?? "")),
    part("reactions"),
  );
  const kit = card.colour ?? "#3b82f6";
  const [red, green, blue] = kit.match(/\w\w/g).map((pair) => parseInt(pair, 16));
  element.style.setProperty("--kit", kit);
  element.style.setProperty("--ink", 0.3 * red + 0.59 * green + 0.11 * blue > 150 ? "#0c1218" : "#fff");
  return element;
}

// A card that stays keeps its element, so that nothing flickers.
export function showCards(list, cards, reactions = {}, adorn = () => {}) {
  const key = (card) => JSON.stringify([card.name ?? card.id, card.team]);
  const wanted = new Set(cards.map(key));
  for (const element of [...list.children]) if (!wanted.has(element.dataset.key)) element.remove();
  for (const card of cards) {
    let element = [...list.children].find((child) => child.dataset.key === key(card));
    if (!element) {
      element = list.appendChild(makeCard(card));
      element.dataset.key = key(card);
      adorn(element);
    }
    element.card = card;
    const counts = Object.hasOwn(reactions, card.name) ? reactions[card.name] : [];
    element.querySelector(".reactions").textContent = counts.map((pair) => pair.join(" ")).join("  ");
  }
}
