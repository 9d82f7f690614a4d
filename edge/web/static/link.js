// The page's one connection to the box. The box beats every second, so silence is noticed.
import { api, timeout, url } from "./base.js";

const SILENCE_S = 4;
const RETRY_S = 1;
// How long after its deadline a request's answer is waited for.
const ANSWER_S = 2;
const localS = () => Date.now() / 1000;

export class Link {
  isUp = false;
  #handlers;
  #onLink;
  #socket = null;
  #watchdog;
  #sending = 0;
  // The least by which this device's clock has led a beat's. Any more than that is delay on the way.
  #leadS = Infinity;
  #mediaOffsetS = 0;

  // `handlers` has a function for each topic that the page wants.
  constructor(handlers, onLink) {
    this.#handlers = handlers;
    this.#onLink = onLink;
    this.#connect();
  }

  // The media clock.
  now() {
    return localS() - this.#leadS + this.#mediaOffsetS;
  }

  // The box refuses a request that is over `withinS` old, so one that is given up here cannot count later.
  async send(path, method, body = undefined, withinS = SILENCE_S) {
    if (!this.isUp) throw new Error("not sent: there is no connection to the box");
    const address = new URL(path, location.origin);
    address.searchParams.set("deadline", (localS() - this.#leadS + withinS).toFixed(2));
    this.#sending++;
    try {
      return await api(address, method, body, timeout(withinS + ANSWER_S));
    } catch (error) {
      throw error.status ? error : new Error("the box did not answer. See whether it counted before you try again");
    } finally {
      this.#sending--;
    }
  }

  // A WebSocket does not say why it failed, and browsers slow down after failures, so a plain request goes first.
  async #connect() {
    try {
      await api("/api/state", "GET", undefined, timeout(SILENCE_S));
    } catch (error) {
      // The box has a page for an ended link. An answer that is still to come may bring the new one.
      if (error.status === 401 && !this.#sending) location.reload();
      return this.#drop();
    }
    const topics = Object.keys(this.#handlers).join(",");
    this.#leadS = Infinity;
    this.#socket = new WebSocket(url(`/api/socket?topics=${topics}`).replace("http", "ws"));
    this.#socket.onmessage = (message) => this.#take(JSON.parse(message.data));
    this.#socket.onclose = () => this.#drop();
    this.#expectBeat(SILENCE_S);
  }

  #take(messages) {
    for (const [topic, value] of messages) {
      if (topic === "beat") this.#beat(value);
      else this.#handlers[topic](value);
    }
  }

  #beat({ t, box_s: boxS }) {
    const leadS = localS() - boxS;
    this.#leadS = Math.min(this.#leadS, leadS);
    this.#mediaOffsetS = t - boxS;
    this.#expectBeat(SILENCE_S - (leadS - this.#leadS));
    if (this.isUp) return;
    this.isUp = true;
    this.#onLink(true);
  }

  #expectBeat(withinS) {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => this.#drop(), 1000 * withinS);
  }

  #drop() {
    clearTimeout(this.#watchdog);
    if (this.#socket) Object.assign(this.#socket, { onmessage: null, onclose: null }).close();
    this.#socket = null;
    this.isUp = false;
    this.#onLink(false);
    // Spread out, so that a full stand does not come back in one instant.
    setTimeout(() => this.#connect(), 1000 * RETRY_S * (0.5 + Math.random()));
  }
}

// What a page knows with no connection.
export const NO_STATE = { players: [], names: [], cards: [], withdrawn: [], inputs: {}, match: null };
