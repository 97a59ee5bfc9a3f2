// The calculators' grid: moving between cells, pasting a block, and marking the cell at fault.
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

// Choosing a file is an upload, not typing.
document.addEventListener("input", (event) => {
  if (event.target.type === "file") event.stopPropagation();
}, true);

document.addEventListener("htmx:afterSettle", () => {
  const faulty = document.getElementById("result").dataset.invalid;
  for (const cell of document.querySelectorAll(".grid input")) {
    if (cell.id === faulty) {
      cell.setAttribute("aria-invalid", "true");
      cell.setAttribute("aria-describedby", "problem");
    } else {
      cell.removeAttribute("aria-invalid");
      cell.removeAttribute("aria-describedby");
    }
  }
});
