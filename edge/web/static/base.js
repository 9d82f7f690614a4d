// What every page shares: the API, and building and updating elements.
export const query = new URLSearchParams(location.search);
export const $ = (id) => document.getElementById(id);

export function url(path) {
  const address = new URL(path, location.origin);
  if (query.has("token")) address.searchParams.set("token", query.get("token"));
  return address.href;
}

export function timeout(seconds) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), 1000 * seconds);
  return controller.signal;
}

export async function checked(response) {
  if (response.ok) return response;
  const { error = response.statusText } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(error), { status: response.status });
}

export async function api(path, method = "GET", body = undefined, signal = undefined) {
  const request = { method, signal, body: body instanceof Blob ? body : JSON.stringify(body) };
  return (await checked(await fetch(url(path), request))).json();
}

// Strings become text nodes, never markup.
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// Writing the same text again would drop a selection, and make a screen reader repeat it.
export function setText(element, text) {
  if (element.textContent !== String(text)) element.textContent = text;
}

// An item that stays keeps its element, so that nothing flickers or loses the focus.
export function showList(list, items, keyOf, create, update = () => {}) {
  const keys = items.map((item) => JSON.stringify(keyOf(item)));
  const elements = new Map([...list.children].map((element) => [element.dataset.key, element]));
  for (const [key, element] of elements) if (!keys.includes(key)) element.remove();
  items.forEach((item, place) => {
    const element = elements.get(keys[place]) ?? create(item);
    element.dataset.key = keys[place];
    element.item = item;
    if (list.children[place] !== element) list.insertBefore(element, list.children[place] ?? null);
    update(element, item);
  });
}

export function sentence(text) {
  return text[0].toUpperCase() + text.slice(1);
}

export const twoDigits = (value) => String(Math.floor(value)).padStart(2, "0");

export function clock(t) {
  return `${t >= 3600 ? `${Math.floor(t / 3600)}:` : ""}${twoDigits((t / 60) % 60)}:${twoDigits(t % 60)}`;
}
