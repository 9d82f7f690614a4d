// The dashboard's link to the box, and the newest value of each topic.
import { Link, NO_STATE } from "../link.js";

const UNKNOWN = { state: NO_STATE, match: { undo: "", records: [] }, moments: [], stats: {} };
const TOPICS = [...Object.keys(UNKNOWN), "teams", "positions", "activity"];
const listeners = [];

// The squads are kept through a lost connection, since somebody may be typing in them.
export const known = { ...UNKNOWN, teams: { today: [], library: [], undo: "" } };

// Besides the box's topics there is `link`, which says whether it is up.
export function on(topics, listener) {
  listeners.push([topics.split(" "), listener]);
}

function take(topic, value) {
  known[topic] = value;
  for (const [topics, listener] of listeners) if (topics.includes(topic)) listener(value);
}

const handlers = Object.fromEntries(TOPICS.map((topic) => [topic, (value) => take(topic, value)]));

export const link = new Link(handlers, (isUp) => {
  if (!isUp) for (const [topic, value] of Object.entries(UNKNOWN)) take(topic, value);
  take("link", isUp);
});

// It counts for when it was pressed.
export function command(action, fields = {}) {
  return link.send("/api/command", "POST", { action, t: Math.max(0, link.now()), ...fields });
}
