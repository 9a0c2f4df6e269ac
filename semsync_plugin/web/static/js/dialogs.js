// Modal forms, and short messages at the foot of the page.

import { fill, h } from "./dom.js";
import { iconButton } from "./icons.js";

const TOAST_MS = 10_000;
const toastBox = h("div.toast", { popover: "manual" });
let toastTimer;

export function modal(title, ...body) {
  const close = () => dialog.close();
  const dialog = h(
    "dialog.sheet",
    { "aria-label": title, onclose: () => dialog.remove() },
    h("h2", title),
    body,
    iconButton("close", "Close", close),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** `submit` gets the form's values. If it throws, the form stays open with the message and what was typed. */
export function ask({ title, body, action, submit }) {
  const problem = h("p.problem", { role: "alert" });
  const go = h("button.button.primary", { type: "submit" }, action);
  const onsubmit = async (event) => {
    event.preventDefault();
    if (go.classList.contains("busy")) return;
    go.classList.add("busy");
    try {
      await submit(Object.fromEntries(new FormData(event.target)));
      dialog.close();
    } catch (error) {
      if (dialog.open) fill(problem, error.message);
      else complain(error);
    }
    go.classList.remove("busy");
  };
  const cancel = h("button.button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const dialog = modal(title, h("form", { onsubmit }, body, problem, h("div.actions.end", cancel, go)));
  (dialog.querySelector("input, select") ?? go).focus();
  dialog.querySelector("input[type=text]")?.select();
}

export function field(label, name, value, hint) {
  const input = h("input", { type: "text", name, value, required: true, autocomplete: "off", spellcheck: "false" });
  return h("label.field", h("span", label), input, hint && h("small", hint));
}

/** A "busy" or "failed" message stays until it is replaced or closed. */
export function toast(text, { kind = "done", action = null } = {}) {
  clearTimeout(toastTimer);
  // Everything outside an open modal dialog is inert.
  (document.querySelector("dialog.viewer[open]") ?? document.body).append(toastBox);
  toastBox.dataset.kind = kind;
  toastBox.role = kind === "failed" ? "alert" : "status";
  toastBox.showPopover();
  fill(
    toastBox,
    h("span", text),
    action,
    iconButton("close", "Dismiss", () => hideToast()),
  );
  if (kind === "done") toastTimer = setTimeout(hideToast, TOAST_MS);
}

export function hideToast(kind = toastBox.dataset.kind) {
  if (toastBox.dataset.kind === kind) toastBox.remove();
}

export function complain(error) {
  toast(error.message, { kind: "failed" });
}
