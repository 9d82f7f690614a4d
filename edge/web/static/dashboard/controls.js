// Buttons that a stray thumb cannot press twice, their answers, and dialogs.
import { $, sentence, setText } from "../base.js";

// Longer than the two taps of a double tap are apart.
const HOLD_MS = 600;
const [TOAST_MS, PROBLEM_MS] = [3000, 10_000];
let toastTimer;

// Taps on the buttons in `area` count for nothing for a moment: they were meant for what was there before.
export function hold(area = document.body) {
  for (const button of area.matches("button") ? [area] : area.querySelectorAll("button.guarded")) {
    button.setAttribute("aria-disabled", true);
    clearTimeout(button.holdTimer);
    button.holdTimer = setTimeout(() => button.removeAttribute("aria-disabled"), HOLD_MS);
  }
}

export function toast(text, isProblem = false) {
  const inDialog = document.querySelector("dialog[open] .problem");
  if (isProblem && inDialog) return setText(inDialog, text);
  setText($("toast"), text);
  Object.assign($("toast"), { hidden: false, className: isProblem ? "bad" : "" });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("toast").hidden = true), isProblem ? PROBLEM_MS : TOAST_MS);
}

// `work` may return words that say what it did.
export async function attempt(work) {
  try {
    const done = await work();
    if (typeof done === "string") toast(done);
  } catch (error) {
    toast(sentence(error.message), true);
  }
}

export function onPress(button, work) {
  button.classList.add("guarded");
  button.onclick = async (click) => {
    click.preventDefault();
    const isHeld = click.detail > 0 && button.hasAttribute("aria-disabled");
    if (isHeld || button.classList.contains("busy")) return;
    if (button.type === "submit" && button.form && !button.form.reportValidity()) return;
    hold();
    button.classList.add("busy");
    // A key that is kept down would otherwise repeat it.
    await Promise.all([attempt(work), new Promise((resolve) => setTimeout(resolve, HOLD_MS - 100))]);
    button.classList.remove("busy");
  };
  return button;
}

export function openDialog(dialog) {
  closeDialog();
  setText(dialog.querySelector(".problem"), "");
  dialog.showModal();
  hold(dialog);
}

export function closeDialog() {
  document.querySelector("dialog[open]")?.close();
}

// The dialog stays, with what was typed, unless `work` succeeds.
export function onSubmit(button, work) {
  return onPress(button, async () => {
    const done = await work();
    button.closest("dialog").close();
    return done;
  });
}

export function confirmFirst(question, consequence, agreement, work) {
  setText($("question"), question);
  setText($("consequence"), consequence);
  setText($("agree"), agreement);
  onSubmit($("agree"), work);
  openDialog($("confirm"));
}

for (const button of document.querySelectorAll("dialog .cancel")) onPress(button, closeDialog);
