// The history, the exports, and moving between pages.

let historyShown = 200;

async function historyPage() {
  const lines = await ask("/history");
  const download = (name) => async () => {
    const href = URL.createObjectURL(await (await request(`/export?name=${name}`)).blob());
    el("a", { href, download: name }).click();
  };
  const files = { "codebook.yaml": "Codebook", "rules.topoi": "Rules", "rows.csv": "Table (CSV)", "rows.xlsx": "Table (Excel)", "rows.parquet": "Table (Parquet)", "edits.jsonl": "Log of edits" };
  const undoing = (line) => lines.find((other) => !other.undone && other.undoes === line.number);
  const toggle = (line) => button(line.undone ? "Redo" : "Undo", () => edit({ kind: "undo", edit: (line.undone ? undoing(line) : line).number }), ".quiet");
  const own = lines.filter((line) => !line.undoes);
  return el("div.narrow", {},
    el("h1", {}, "Export"),
    el("p.soft", {}, "Every edit is saved already. The rules read the CSV table, so keep those two in one folder. The table has the sample's labels that count now."),
    el("div.row", {}, Object.entries(files).map(([name, title]) => button(title, download(name)))),
    el("h3", {}, "History"),
    own.length ? table(["", "Edit", ""], own.slice(0, historyShown).map((line) => [line.number, el(line.undone ? "span.undone" : "span", {}, line.text), toggle(line)])) : el("p.soft", {}, "No edit yet."),
    own.length > historyShown && button("Show earlier ones", () => ((historyShown *= 4), show())));
}

const PAGES = {
  themes: ["Themes", themesPage], teach: ["Teach", teachPage], sample: ["Random sample", samplePage],
  rules: ["Rules", rulesPage], audit: ["Audit", auditPage], history: ["History and export", historyPage],
};

async function show() {
  const name = location.hash.slice(1) in PAGES ? location.hash.slice(1) : "themes";
  const turn = (show.turn = (show.turn ?? 0) + 1);
  keys = {};
  const page = await PAGES[name][1]();
  if (turn !== show.turn) return;
  // The page is drawn anew, so the focus goes back to the same control, or to the one in its place.
  const controls = () => [...byId("page").querySelectorAll("button, input, select, textarea")];
  const [id, place] = [document.activeElement.id, controls().indexOf(document.activeElement)];
  const scrolled = byId("page").querySelector("aside")?.scrollTop;
  byId("page").replaceChildren(page);
  if (name === "themes") byId("page").querySelector("aside").scrollTop = scrolled;
  if (place >= 0 && name !== "teach" && name !== "sample") (byId(id) ?? controls()[place])?.focus({ preventScroll: true });
  byId("name").textContent = project.name;
  byId("undo").disabled = !project.edits;
  for (const link of byId("tabs").children) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
}

async function refresh() {
  const seen = project?.edits;
  const found = await ask("/overview");
  if (found.edits === seen || found.edits < project?.edits) return;
  project = found;
  await show();
}

async function undoLast() {
  await edit.last?.catch(() => {});
  const last = (await ask("/history")).find((line) => !line.undone && !line.undoes);
  return last ? edit({ kind: "undo", edit: last.number }, `Undone: ${last.text}`) : say("There is nothing to undo.");
}

byId("tabs").append(...Object.entries(PAGES).map(([name, [title]]) => el("a", { href: `#${name}` }, title)));
byId("undo").onclick = undoLast;
byId("cancel").onclick = () => ask("/cancel", {});
addEventListener("hashchange", () => (document.activeElement.blur(), show()));
addEventListener("unhandledrejection", (event) => (event.preventDefault(), say(event.reason.message, true)));
addEventListener("keydown", (event) => {
  const typing = event.target.matches("input, textarea, select") || (event.key === " " && event.target.matches("button"));
  const action = { u: undoLast, ...keys }[event.key.toLowerCase()];
  if (!action || typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey || byId("dialog").open) return;
  event.preventDefault();
  action();
});
// While a form is open it keeps the state that it was filled in from, so that saving it cannot overwrite another tab's edit.
addEventListener("focus", () => byId("dialog").open || refresh());
refresh();
