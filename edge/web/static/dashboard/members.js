// A player of a squad, as a button.
import { make, setText } from "../base.js";

export const makeMember = () =>
  make("button", { type: "button", className: "member" }, make("b"), " ", make("span", { dir: "auto" }));

export function fillMember(button, { number, name }) {
  setText(button.firstChild, number);
  setText(button.lastChild, name);
  return button;
}
