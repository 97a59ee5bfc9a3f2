// Sitting a paper: saving each change, the clock, and the keys.
// A change waits in localStorage until the server has acknowledged it.
"use strict";

(() => {
  const form = document.getElementById("paper");
  const { home, started, position } = form.dataset;
  const status = document.getElementById("saving");
  const prefix = `unsaved:${home}:${started}:`;
  const serverLead = Number(form.dataset.stamp) - Date.now();
  const parts = [...form.querySelectorAll(".part")].map((_, at) => `part-${at + 1}`);
  const otherTabs = new BroadcastChannel(prefix);
  let deadline = Date.now() + 1000 * form.dataset.seconds;
  let lastStamp = 0;
  let timer, flushing;

  // With storage turned off or full, changes still wait here for as long as the page is open.
  const inMemory = new Map();

  function waiting() {
    try {
      const kept = Object.entries(localStorage).filter(([key]) => key.startsWith(prefix));
      return new Map([...kept, ...inMemory]);
    } catch {
      return new Map(inMemory);
    }
  }

  const waitingChanges = () => [...waiting().values()].map((text) => JSON.parse(text));

  // A tab that was slow to load reads the server's clock too early. So a stamp also comes after
  // every one that is waiting, or that another tab has reported.
  function remember(name, value) {
    const latest = Math.max(lastStamp, ...waitingChanges().map(({ stamp }) => stamp));
    lastStamp = Math.max(latest + 1, Math.round(Date.now() + serverLead));
    const key = `${prefix}${position}:${name}`;
    const change = JSON.stringify({ position, name, value, stamp: lastStamp });
    try {
      localStorage.setItem(key, change);
    } catch {
      inMemory.set(key, change);
    }
  }

  function forget(key, change) {
    if (waiting().get(key) !== change) return;
    if (!inMemory.delete(key)) localStorage.removeItem(key);
  }

  function say(text, failed = false) {
    status.textContent = text;
    status.className = failed ? "unsaved" : "";
  }

  function display(name, value) {
    if (name === "flag") form.elements.flag.checked = value;
    for (const field of form.querySelectorAll(`.part [name="${name}"]`)) {
      if (field.type === "radio") field.checked = field.value === value;
      else if (field.value !== value) field.value = value;
    }
  }

  // For each field, the stamp of its newest acknowledged change: replies can arrive out of order.
  const newest = new Map();

  // The page shows what the server holds, except where a newer change is waiting or acknowledged.
  // Another tab's news can arrive before its removal of the `acknowledged` change does.
  function showSaved(saved, acknowledged) {
    const { position: at, name: changed, stamp } = JSON.parse(acknowledged);
    lastStamp = Math.max(lastStamp, stamp);
    deadline = Date.now() + 1000 * saved.seconds_left;
    const answered = Object.values(saved.parts).some((part) => part.typed);
    const marker = form.querySelector(`[data-question="${at}"]`);
    marker.classList.toggle("answered", answered);
    marker.classList.toggle("flagged", saved.flagged);
    marker.querySelector(".state").textContent =
      (answered ? ", answered" : "") + (saved.flagged ? ", flagged" : "");
    if (at !== position) return;
    newest.set(changed, Math.max(stamp, newest.get(changed) ?? 0));
    const settled = (name) =>
      stamp >= (newest.get(name) ?? 0) &&
      [undefined, acknowledged].includes(waiting().get(`${prefix}${at}:${name}`));
    for (const [number, { typed, note }] of Object.entries(saved.parts)) {
      if (!settled(`part-${number}`)) continue;
      display(`part-${number}`, typed);
      form.elements[`was-${number}`].value = typed;
      document.getElementById(`verdict-${number}`).textContent = note;
    }
    if (!settled("flag")) return;
    display("flag", saved.flagged);
    form.elements["was-flag"].value = Number(saved.flagged);
  }

  function ask(address, options = {}) {
    const signal = AbortSignal.timeout(20000);
    return fetch(address, { headers: { Accept: "application/json" }, signal, ...options });
  }

  function send({ position: at, name, value, stamp }) {
    const body = new URLSearchParams({ csrf_token: form.elements.csrf_token.value });
    if (name === "flag") body.set("was-flag", Number(!value));
    else body.set(name.replace("part", "stamp"), stamp);
    if (value !== false) body.set(name, value);
    return ask(`${home}/${at}`, { method: "POST", body, keepalive: true });
  }

  // What came too late stays here, and is sent again if the instructor gives more time.
  const refused = new Set();
  const sendable = () => [...waiting()].filter(([, text]) => !refused.has(text));

  async function sendAll() {
    while (sendable().length) {
      const [[key, text]] = sendable();
      const reply = await send(JSON.parse(text));
      if (reply.status === 409) {
        const { error, may_reopen: mayReopen } = await reply.json();
        refused.add(text);
        if (!mayReopen) forget(key, text);
        const help = mayReopen ? " Your instructor can see it, so tell them what happened." : "";
        say(`${error} Your last change came too late to be marked.${help}`, true);
        continue;
      }
      if (reply.status === 401) {
        location.assign(reply.headers.get("HX-Redirect"));
        return false;
      }
      if (!reply.ok) throw new Error(reply.statusText);
      const saved = await reply.json();
      forget(key, text);
      showSaved(saved, text);
      otherTabs.postMessage([saved, text]);
      if (!waiting().size) say("Saved");
    }
    if (refused.size) return false;
    if (status.className || status.textContent === "Saving…") say("Saved");
    return true;
  }

  // Resolves to whether everything is saved.
  function flush() {
    clearTimeout(timer);
    flushing ??= sendAll()
      .catch(() => {
        say("Not saved yet. Still trying…", true);
        timer = setTimeout(flush, 2000);
        return false;
      })
      .finally(() => (flushing = undefined));
    return flushing;
  }

  form.addEventListener("input", ({ target }) => {
    if (!target.name) return;
    remember(target.name, target.name === "flag" ? target.checked : target.value);
    if (!status.className) say("Saving…");
    const note = target.closest(".part")?.querySelector(".note");
    if (note) note.textContent = "";
    clearTimeout(timer);
    timer = setTimeout(flush, target.type === "text" ? 500 : 0);
  });

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const go = event.submitter?.value;
    if (!(await flush()) && !refused.size) return;
    if (!position) form.submit();
    else if (go !== position) location.assign(`${home}/${go}`);
  });

  otherTabs.onmessage = ({ data }) => showSaved(...data);
  addEventListener("online", flush);
  addEventListener("pagehide", flush);
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  addEventListener("beforeunload", (event) => inMemory.size && event.preventDefault());

  // What came back with the page after signing in, and then what this browser still owes.
  for (const name of parts) {
    const { value } = form.elements[name];
    const was = form.elements[name.replace("part", "was")].value;
    if (value && value !== was && !waiting().has(`${prefix}${position}:${name}`)) remember(name, value);
  }
  for (const change of waitingChanges()) {
    if (change.position === position) display(change.name, change.value);
  }
  if (location.search) history.replaceState(null, "", location.pathname);
  flush();

  async function askTheTime() {
    try {
      const clock = await (await ask(`${home}/clock`)).json();
      if (clock.over === false) refused.clear();
      if ((await flush()) && clock.over) location.assign(home);
      if (!clock.error) deadline = Date.now() + 1000 * clock.seconds_left;
    } catch {
      // The clock on the page runs on, and the next call corrects it.
    }
  }

  let ticks = 0;
  let warned = form.dataset.seconds < 300;
  setInterval(() => {
    const seconds = Math.max(0, Math.round((deadline - Date.now()) / 1000));
    const two = (number) => String(number).padStart(2, "0");
    const minutes = Math.floor(seconds / 60);
    const large = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes % 60)}`;
    document.getElementById("clock").textContent = `${large}:${two(seconds % 60)}`;
    form.querySelector(".clock").classList.toggle("low", seconds < 300);
    if (seconds < 300 && !warned) document.getElementById("announcer").textContent = "Five minutes left.";
    warned = seconds < 300;
    if (++ticks % (seconds ? 60 : 3) === 0) askTheTime();
  }, 1000);

  const shortcuts = document.getElementById("shortcuts");
  if (!shortcuts) return;
  shortcuts.checked = !document.cookie.includes("keys=off");
  shortcuts.addEventListener("change", () => {
    document.cookie = `keys=${shortcuts.checked ? "on" : "off"}; path=${home}; samesite=lax`;
  });
  document.addEventListener("keydown", (event) => {
    if (!shortcuts.checked || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.type === "text" || !/^[a-z]$/i.test(event.key)) return;
    const key = event.key.toLowerCase();
    const options = form.querySelectorAll('.lettered [type="radio"]');
    const control = key === "m" ? form.elements.flag
      : form.querySelector(`[data-key="${key}"]`) ?? options[key.charCodeAt(0) - 97];
    control?.focus();
    control?.click();
  });
})();
