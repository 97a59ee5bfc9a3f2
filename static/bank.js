// The bank's editor: it marks the field at fault, and keeps unsaved writing in this tab.
"use strict";

const editor = document.getElementById("editor");
let isUnsaved = "unsaved" in editor.dataset;

const draftKey = `question:${location.pathname}`;
const tokens = [editor.elements.csrf_token, editor.elements.press];
const forget = () => sessionStorage.removeItem(draftKey);

function keep() {
  isUnsaved = true;
  const isWriting = ([name, value]) => typeof value === "string" && !tokens.some((each) => each.name === name);
  try {
    sessionStorage.setItem(draftKey, JSON.stringify([...new FormData(editor)].filter(isWriting)));
  } catch {
    forget(); // There is no room, and an older draft would mislead.
  }
}

// The draft may have other parts than this page has, so the server builds its form.
function offer(draft) {
  const form = document.getElementById("draft");
  for (const [name, value] of draft) {
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  form.hidden = false;
  form.addEventListener("submit", () => (isUnsaved = false));
  document.getElementById("discard").addEventListener("click", () => {
    if (!isUnsaved) forget();
    form.hidden = true;
  });
}

if (isUnsaved) {
  // A browser cannot go Back to the reply to a form, so this entry becomes a plain address.
  history.replaceState(null, "", location.href);
  keep();
} else if (sessionStorage.getItem(draftKey)) offer(JSON.parse(sessionStorage.getItem(draftKey)));

editor.addEventListener("input", keep);
editor.addEventListener("submit", ({ submitter }) => {
  isUnsaved = false;
  if (submitter?.matches(".save-bar [value='save'], .save-bar [value='keep']")) forget();
  if (submitter?.value === "save") submitter.textContent = "Trying the draws…";
});
document.getElementById("cancel").addEventListener("click", (event) => {
  const hasWriting = isUnsaved || sessionStorage.getItem(draftKey);
  if (hasWriting && !confirm("Discard the writing that is not saved?")) return event.preventDefault();
  isUnsaved = false;
  forget();
});
addEventListener("beforeunload", (event) => {
  if (isUnsaved) event.preventDefault();
});

function redraw(event) {
  event.preventDefault();
  if (event.target.id === "draw") editor.elements.seed.value = "";
  htmx.trigger("#live", "redraw");
}

document.getElementById("draw").addEventListener("click", redraw);
editor.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches('[type="text"]')) redraw(event);
});

// The server refuses a much larger request unread, and could not give the form back.
document.getElementById("file")?.addEventListener("change", ({ target }) => {
  const isTooLarge = target.files[0]?.size > target.dataset.most;
  if (isTooLarge) target.value = "";
  target.setCustomValidity(isTooLarge ? "That file is too large. Choose a smaller one." : "");
  target.reportValidity();
});

function reveal(field) {
  for (let fold = field?.closest("details"); fold; fold = fold.parentElement.closest("details")) {
    fold.open = true;
  }
}

// The message itself stays in the preview, so that no field moves while it is being typed in.
document.addEventListener("htmx:afterSettle", () => {
  document.querySelector(".problem[role='alert']")?.remove();
  document.getElementById("field-fault")?.remove();
  for (const field of editor.querySelectorAll("[aria-invalid]")) {
    field.removeAttribute("aria-invalid");
    field.removeAttribute("aria-errormessage");
  }
  const field = document.getElementById(document.getElementById("preview").dataset.field);
  field?.setAttribute("aria-invalid", "true");
  field?.setAttribute("aria-errormessage", "preview-fault");
  reveal(field);
});
reveal(editor.querySelector("[aria-invalid]"));
