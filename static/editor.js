// The calculators' editor: moving between cells, pasting a block, the slider, and options that apply.
"use strict";

const isCell = (element) => element.matches(".grid input");

document.addEventListener("keydown", (event) => {
  if (!isCell(event.target)) return;
  const down = { ArrowDown: 1, ArrowUp: -1, Enter: event.shiftKey ? -1 : 1 }[event.key];
  if (!down) return;
  event.preventDefault();
  const [, row, column] = event.target.id.split("-");
  const next = document.getElementById(`cell-${Number(row) + down}-${column}`);
  next?.focus();
  next?.select();
});

document.addEventListener("paste", (event) => {
  const pasted = event.clipboardData.getData("text/plain");
  if (!isCell(event.target) || !/[\t\n]/.test(pasted.trim())) return;
  event.preventDefault();
  const form = event.target.form;
  const values = { pasted, corner: event.target.id, edit: "paste" };
  htmx.ajax("post", form.getAttribute("action"), { source: form, values });
});

document.addEventListener("input", ({ target }) => {
  if (target.id === "slider") document.getElementById(target.dataset.for).value = target.value;
  showOptions();
}, true);

// Choosing a file is an upload, not typing.
document.addEventListener("input", (event) => {
  if (event.target.type === "file") event.stopPropagation();
}, true);

function showOptions() {
  for (const label of document.querySelectorAll("[data-when]")) {
    const [name, wanted] = label.dataset.when.split("=");
    const { value } = document.getElementById(name);
    label.hidden = wanted === "*" ? !value : value !== wanted;
  }
}

// The slider is not part of the result, so that a reply cannot interrupt a drag.
function fitSlider(result) {
  const slider = document.getElementById("slider");
  if (!slider || slider === document.activeElement) return;
  if (result.dataset.slider) {
    [slider.max, slider.step] = result.dataset.slider.split(" ");
    slider.value = document.getElementById(slider.dataset.for).value.replace(",", ".");
    slider.hidden = false;
  }
}

function markFault(result) {
  for (const cell of document.querySelectorAll(".grid input")) {
    if (cell.id === result.dataset.invalid) {
      cell.setAttribute("aria-invalid", "true");
      cell.setAttribute("aria-describedby", "problem");
    } else {
      cell.removeAttribute("aria-invalid");
      cell.removeAttribute("aria-describedby");
    }
  }
}

function refresh() {
  const result = document.getElementById("result");
  showOptions();
  fitSlider(result);
  markFault(result);
}

refresh();
document.addEventListener("htmx:afterSettle", refresh);

// A reply must not undo what was typed while it was on its way.
let keystrokes = 0;
let typedMeanwhile = [];
document.addEventListener("input", () => (keystrokes += 1));
document.addEventListener("htmx:beforeSend", ({ detail }) => (detail.xhr.keystrokes = keystrokes));

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!detail.shouldSwap || detail.xhr.keystrokes === keystrokes) return;
  const form = document.getElementById("workspace");
  const { edit, pasted, corner } = detail.requestConfig.parameters;
  if (detail.target.id === "result") {
    typedMeanwhile = answersIn(form);
  } else if (detail.target === form && edit && edit !== "upload") {
    // The same edit is asked for again, on the table as it now is.
    detail.shouldSwap = false;
    const values = { edit, stay: 1, ...(pasted ? { pasted, corner } : {}) };
    setTimeout(() => htmx.ajax("post", form.getAttribute("action"), { source: form, values }));
  }
});

document.addEventListener("htmx:afterSwap", () => {
  const form = document.getElementById("workspace");
  for (const [name, value] of typedMeanwhile.splice(0)) {
    if (form.elements[name]) form.elements[name].value = value;
  }
});

// A table too long for a link is kept in the tab instead, so that a reload does not lose it.
const longKey = `table:${location.pathname}`;

document.addEventListener("htmx:afterSettle", () => {
  if (location.hash !== "#long") return;
  const fields = [...new FormData(document.getElementById("workspace"))];
  const typed = fields.filter(([name]) => name !== "file");
  sessionStorage.setItem(longKey, new URLSearchParams(typed));
});

if (location.hash === "#long" && sessionStorage.getItem(longKey)) {
  const values = new FormData();
  for (const pair of new URLSearchParams(sessionStorage.getItem(longKey))) values.append(...pair);
  htmx.ajax("post", location.pathname, { target: "#workspace", swap: "outerHTML", values });
}
