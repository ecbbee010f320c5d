// What every page uses. A text only ever becomes a text node, never markup.

const token = new URLSearchParams(location.search).get("token");
const byId = (id) => document.getElementById(id);
const NO_THEME = "";
let project = null; // the server's overview
let keys = {}; // what a key does on this page

function el(tag, properties, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  node.classList.add(...classes);
  for (const [key, value] of Object.entries(properties ?? {})) {
    if (!key.includes("-")) node[key] = value;
    else if (value) node.setAttribute(key, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

// A double click's second half would land on the next post.
const once = (action) => (event) => void (event.detail < 2 && action());
const button = (label, onclick, kind = "") => el(`button${kind}`, { type: "button", onclick: once(onclick) }, label);
const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
const ranged = (each) => `${percent(each.value, 1)} (${percent(each.low, 1)} to ${percent(each.high, 1)})`;
const sortedThemes = () => project.themes.toSorted((a, b) => a.name.localeCompare(b.name));
const themeOf = (key) => project.themes.find((theme) => theme.key === key);
const nameOf = (key) => themeOf(key)?.name ?? "No theme";
const table = (heads, rows) =>
  el("table", {}, el("tr", {}, heads.map((head) => el("th", {}, head))), rows.map((row) => el("tr", {}, row.map((cell) => el("td", {}, cell)))));

function colourOf(key) {
  const [edit, place] = key.split(".").map(Number);
  return key ? `hsl(${(edit * 47 + place * 137.5) % 360} 55% ${[42, 58, 34][place % 3]}%)` : "#c3c9cf";
}

function swatch(key) {
  const dot = el("span.swatch");
  dot.style.background = colourOf(key);
  return dot;
}

function say(text, bad = false) {
  const place = byId("dialog").open && bad ? byId("dialog").querySelector(".problem") : byId("message");
  place.textContent = text;
  place.classList.toggle("bad", bad);
  clearTimeout(say.timer);
  say.timer = setTimeout(() => (byId("message").textContent = ""), bad ? 9000 : 2500);
}

async function request(path, body) {
  const options = { headers: { "x-token": token, "content-type": "application/json" } };
  const response = await fetch(path, body ? { ...options, method: "POST", body: JSON.stringify(body) } : options).catch(() => {
    throw new Error("The workbench has stopped. Your edits so far are saved: start it again, and open its new address.");
  });
  if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
  return response;
}

const ask = async (path, body) => (await request(path, body)).json();

// Edits go one after another. Keys are off meanwhile, or a second press would answer for a post that is not shown yet.
function edit(change, done) {
  const make = async () => {
    const held = keys;
    keys = {};
    try {
      project = await ask("/edit", { edit: change, base: project.edits });
    } catch (error) {
      keys = held;
      if (error.status === 409) await (byId("dialog").close(), refresh()); // a form would still hold the old values
      throw error;
    }
    byId("dialog").close();
    await show();
    if (done) say(done);
  };
  return (edit.last = (edit.last ?? Promise.resolve()).then(make, make));
}

async function task(kind, of) {
  const { task } = await ask("/task", { kind, of });
  byId("task").hidden = false;
  try {
    for (;;) {
      const status = await ask(`/task?task=${task}`);
      if (status.result) return status.result;
      if (status.error) throw new Error(status.error);
      byId("step").textContent = `${status.step}…`;
      byId("done").value = status.done;
      await new Promise((resolve) => setTimeout(resolve, 200));
    }
  } finally {
    byId("task").hidden = true;
  }
}

function dialog(title, content, action, submit) {
  const onsubmit = (event) => (event.preventDefault(), submit(Object.fromEntries(new FormData(event.target))));
  const close = button(action ? "Cancel" : "Close", () => byId("dialog").close());
  const buttons = el("div.row.buttons", {}, action && el("button.main", {}, action), close);
  byId("dialog").replaceChildren(el("form", { onsubmit }, el("h2", {}, title), content, el("p.problem", { role: "alert" }), buttons));
  if (!byId("dialog").open) byId("dialog").showModal();
  byId("dialog").scrollTop = 0;
}

const field = (label, control) => el("label.field", {}, label, control);
const themeOptions = (but) => sortedThemes().filter((theme) => theme.key !== but).map((theme) => el("option", { value: theme.key }, theme.name));
const postText = (post, kind = "") => el(`p${kind}`, { dir: "auto" }, post.text);
const postCard = (post, ...actions) => el("div.post", {}, postText(post), el("div.row", {}, actions));
const themeChip = (post) => button([swatch(post.theme), ` ${nameOf(post.theme)}${post.marked ? " (yours)" : ""} · why?`], () => why(post.post), ".quiet");

async function why(post) {
  const found = await ask(`/why?post=${post}`);
  const reason = found.marked
    ? "You decided this, and your decision stands."
    : found.settled
      ? "It is one of the examples that define the theme."
      : `A post gets the theme that fits it best, if that fit is at least ${project.least_fit}.`;
  const fits = found.fits.map((each) => [[swatch(each.theme), " ", nameOf(each.theme)], each.fit.toFixed(2), each.ruled_out && "ruled out by you"]);
  const choice = el("select", { name: "theme" }, themeOptions(), el("option", { value: NO_THEME }, "No theme"));
  choice.value = found.theme;
  const content = [
    postText(found),
    el("p.soft", {}, `Row ${found.row}. ${reason}`),
    fits.length > 0 && table(["Theme", "Fit", ""], fits),
    found.like.length > 0 && [el("h3", {}, "The theme's examples that are most like it"), found.like.map((text) => postCard({ text }))],
    field("Its theme should be", choice),
  ];
  dialog(`Why “${nameOf(found.theme)}”?`, content, "Decide", ({ theme }) => edit({ kind: "mark", post, theme, good: true }, "Decided."));
}
