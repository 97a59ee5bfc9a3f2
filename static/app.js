// What every page shares: announcements, failed requests, and the keeping of typed answers.
"use strict";

document.documentElement.classList.add("scripted");

const failure = document.getElementById("failure");

function reportFailure() {
  const notice = document.createElement("p");
  notice.textContent =
    "The server did not answer, so what you see may be out of date. " +
    "What you typed is still here: try again in a moment.";
  failure.replaceChildren(notice);
}

document.addEventListener("htmx:sendError", reportFailure);
document.addEventListener("htmx:timeout", reportFailure);

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  // A proxy's error page is not one of our fragments, and must not replace the learner's work.
  if (detail.xhr.status >= 400 && !detail.xhr.getResponseHeader("HX-Retarget")) {
    detail.shouldSwap = false;
    reportFailure();
  } else {
    failure.replaceChildren();
  }
});

function takeAnnouncements() {
  return [...document.querySelectorAll("[data-announce]")].map((element) => {
    const text = element.dataset.announce;
    delete element.dataset.announce;
    return text;
  });
}

takeAnnouncements();
document.addEventListener("htmx:afterSettle", () => {
  const texts = takeAnnouncements();
  if (texts.length) document.getElementById("announcer").textContent = texts.join(" ");
});

// A tree wider than the screen opens with its root in view.
function centreTrees(within) {
  for (const frame of within.querySelectorAll(".diagram .scroll")) {
    const root = frame.querySelector("svg svg").x.baseVal.value;
    frame.scrollLeft = root - frame.clientWidth / 2;
  }
}

centreTrees(document);
document.addEventListener("htmx:load", ({ target }) => centreTrees(target));

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-press]");
  if (!link) return;
  event.preventDefault();
  document.querySelector(link.hash)?.click();
});

document.addEventListener("keydown", (event) => {
  const part = event.target.closest(".part");
  if (part && event.key === "Enter" && event.target.matches("input")) {
    event.preventDefault();
    part.querySelector(".check").click();
  }
});

// A verdict belongs to the answer that it was given for.
document.addEventListener("input", (event) => {
  const part = event.target.closest(".part");
  if (!part) return;
  part.querySelector(".verdict")?.remove();
  document.querySelector(".finished")?.remove();
});

// Answers outlive a reload, or a visit to another problem of the set, for as long as the tab does.
for (const form of document.querySelectorAll("form[data-keep]")) {
  const key = `answers:${form.dataset.keep}`;
  for (const [name, value] of JSON.parse(sessionStorage.getItem(key) ?? "[]")) {
    const field = form.elements[name];
    if (field && !field.value) field.value = value;
  }
  form.addEventListener("input", () => {
    const answers = [...new FormData(form)].filter(([name]) => name.startsWith("part-"));
    sessionStorage.setItem(key, JSON.stringify(answers));
  });
}
