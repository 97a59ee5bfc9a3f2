// The lab's α slider: it speaks its value, and follows an α that is typed.
"use strict";

document.addEventListener("input", ({ target }) => {
  if (target.id === "stop") document.getElementById("alpha").value = "";
});

document.addEventListener("htmx:afterSettle", () => {
  const slider = document.getElementById("stop");
  const pruned = document.getElementById("pruned");
  if (!slider) return;
  slider.setAttribute("aria-valuetext", pruned.querySelector(".caption").textContent);
  if (document.getElementById("alpha").value) slider.value = pruned.dataset.stop;
});
