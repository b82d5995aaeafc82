// Passing messages, and questions that need an answer.

import { post } from "../api.js";
import { fill, h, prose } from "../dom.js";

const TOAST_SECONDS = 8;

/** `undo` adds a button that calls it. */
export function toast(message, { tone = "plain", undo } = {}) {
  const element = h(`div.toast.${tone}`, h("span", prose(message)));
  if (undo) element.append(h("button", { onclick: () => undo().then(() => element.remove()) }, "Undo"));
  document.getElementById("toasts").replaceChildren(element);
  setTimeout(() => element.remove(), 1000 * TOAST_SECONDS * (undo ? 4 : 1));
}

/** Send a command, and show what the server says of it. */
export async function command(path, body) {
  const answer = await post(path, body);
  toast(answer.message);
  return answer;
}

/**
 * A dialog whose `buttons` are `{text, kind, run}`. `run` gets the form's values; if it fails, the dialog stays open
 * and says why. Resolves to what `run` returned, once it has ended and the dialog is closed.
 */
export function ask(title, content, buttons) {
  const problem = h("p.problem", { role: "alert" });
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, buttons.length ? "Cancel" : "Close");
  const submits = buttons.map(({ text, kind = "primary" }, value) => h(`button.${kind}`, { value }, text));
  const form = h("form.stack", h("h2", title), content, problem, h("div.actions", cancel, submits));
  const dialog = h("dialog", { "aria-label": title }, form);
  let result;
  let running = null;

  async function submit({ run }) {
    try {
      result = await run(Object.fromEntries(new FormData(form)));
      dialog.close();
    } catch (error) {
      if (dialog.open) fill(problem, prose(error.message));
      else toast(error.message, { tone: "bad" });
    }
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    running ??= submit(buttons[event.submitter.value]).finally(() => (running = null));
  });
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", async () => {
      dialog.remove();
      await running; // Escape does not call back what was sent
      resolve(result);
    });
  });
}
