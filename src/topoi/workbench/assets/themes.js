// The page of themes: their list, one theme's posts or a search's, and the map.

let chosen = null; // a theme's key, NO_THEME, or null
let query = "";

async function themesPage() {
  if (chosen && !themeOf(chosen)) chosen = null;
  const choose = (key) => () => (([chosen, query] = [key, ""]), show());
  const line = (key, name, size) =>
    el("button.choice", { id: `theme-${key}`, onclick: choose(key), "aria-current": key === chosen && !query },
      swatch(key), el("span.title", {}, name), el("small.number", {}, number(size)));
  const box = el("input", { id: "search", type: "search", value: query, placeholder: "Search by meaning  ( / )", "aria-label": "Search by meaning" });
  const onsubmit = (event) => (event.preventDefault(), (query = box.value.trim()), say(query && "Searching…"), show());
  const least = el("input", { id: "fit", type: "range", min: 0, max: 0.6, step: 0.05, value: project.least_fit });
  least.onchange = () => edit({ kind: "fit", least: Number(least.value) });
  const list = el("aside", {},
    el("form.row", { onsubmit }, box),
    el("div.row", {}, button("New theme", () => nameTheme()), button("Propose themes", proposeThemes)),
    sortedThemes().map((theme) => line(theme.key, theme.name, theme.size)),
    line(NO_THEME, `Not covered (${percent(project.uncovered / project.rows)})`, project.uncovered));
  const side = el("aside", {}, canvas,
    el("small", {}, `${counted(project.points.length, "post")} at random. Near dots are alike; longer distances mean little.`),
    field(`Least fit for a theme: ${project.least_fit}`, least));
  const middle = el("section", {}, query ? await searchResults() : chosen === null ? welcome() : await themeDetails());
  drawMap(query ? null : chosen);
  keys = { "/": () => box.focus() };
  return el("div.columns", {}, list, middle, side);
}

function welcome() {
  const covered = percent(1 - project.uncovered / project.rows);
  if (project.themes.length)
    return [el("h1", {}, `${counted(project.themes.length, "theme")} for ${covered} of ${counted(project.rows, "post")}`),
      el("p.soft", {}, "Choose a theme to read its posts and correct it. The sizes are the model's counts: for shares to cite, label the random sample.")];
  return [el("h1", {}, `${counted(project.rows, "post")}, and no theme yet`),
    el("div.empty", {}, el("p", {}, "Let Topoi propose themes, or search for something that you expect and make it one."),
      button("Propose themes", proposeThemes, ".main"))];
}

const markButton = (post, theme, good) =>
  button(good ? "✓ Good example" : "✗ Not this theme", () => edit({ kind: "mark", post: post.post, theme, good }, "Marked."), ".quiet");

async function searchResults() {
  const posts = await ask("/search", { query });
  say("");
  return [el("h1", {}, `Posts like “${query}”`),
    el("div.row", {}, button("Make this a theme", () => nameTheme(undefined, query)), chosen && el("small", {}, `Marks go to “${nameOf(chosen)}”.`)),
    posts.map((post) => postCard(post, themeChip(post), chosen && markButton(post, chosen, true)))];
}

async function themeDetails() {
  const theme = themeOf(chosen);
  const found = await ask(`/theme?key=${chosen}`);
  const size = theme?.size ?? project.uncovered;
  const actions = theme
    ? [button("Rename or define", () => nameTheme(theme)), button("Type an example", typeExample), project.themes.length > 1 && button("Merge", mergeTheme),
      button("Split", splitTheme), button("Delete", () => edit({ kind: "delete", theme: chosen }, `Deleted “${theme.name}”. Press U to undo.`))]
    : button("Propose themes for these", proposeThemes);
  const lists = Object.entries(found.lists).filter(([, posts]) => posts.length);
  return [
    el("h1", {}, theme?.name ?? "Not covered"),
    theme?.definition && el("p", {}, theme.definition),
    el("p.soft", {}, [`${counted(size, "post")} (${percent(size / project.rows)})`, ...found.phrases].join(" · ")),
    el("div.row", {}, actions),
    !size && el("div.empty", {}, theme ? "No post fits yet. Type an example, or search for posts and mark them." : "Every post has a theme."),
    lists.map(([title, posts]) => [el("h3", {}, title),
      posts.map((post) => postCard(post, themeChip(post), theme && [!post.marked && markButton(post, chosen, true), markButton(post, chosen, false)]))]),
    found.typed.length > 0 && [el("h3", {}, "Examples that were typed or brought"), found.typed.slice(-30).map((text) => postCard({ text }))],
  ];
}

function nameTheme(theme, start = "") {
  const content = [field("Name", el("input", { name: "name", required: true, maxLength: 200, value: theme?.name ?? start })),
    field("Definition, best written as such a post would read (optional)", el("textarea", { name: "definition", rows: 3, value: theme?.definition ?? "" }))];
  dialog(theme ? "Rename or define" : "New theme", content, "Save", (values) => {
    if (theme) return edit({ kind: "rename", theme: theme.key, ...values });
    [chosen, query] = [`${project.edits + 1}.0`, ""];
    return edit({ kind: "add", themes: [values] });
  });
}

function typeExample() {
  const content = field(`A post that would be “${nameOf(chosen)}”`, el("textarea", { name: "text", rows: 3, required: true }));
  dialog("Type an example", content, "Add", ({ text }) => edit({ kind: "example", theme: chosen, text }, "Added."));
}

function mergeTheme() {
  dialog(`Merge “${nameOf(chosen)}”`, field("Into", el("select", { name: "into" }, themeOptions(chosen))), "Merge", ({ into }) => {
    const theme = chosen;
    chosen = into;
    return edit({ kind: "merge", theme, into }, "Merged.");
  });
}

const preview = (part) => part.posts.map((post) => el("div.post.soft", {}, postText({ text: post.text.slice(0, 280) })));

async function splitTheme() {
  const found = await task("split", chosen);
  const [kept, other] = found.parts;
  const name = el("input", { name: "name", required: true, value: other.name });
  const content = [el("h3", {}, `“${nameOf(found.edit.theme)}” keeps about ${counted(kept.size, "post")}, and all that you marked`), preview(kept),
    field(`A new theme takes about ${counted(other.size, "post")}`, name), preview(other)];
  dialog("Split in two", content, "Split", ({ name }) => edit({ ...found.edit, other: { ...found.edit.other, name } }, "Split."));
}

async function proposeThemes() {
  const { proposals } = await task("proposals");
  const content = proposals.map((each, at) => [
    el("div.row", {}, el("input", { type: "checkbox", name: `keep${at}`, checked: true, "aria-label": "Keep" }),
      el("input", { name: `name${at}`, value: each.name, required: true, "aria-label": "Name" }), el("small", {}, counted(each.size, "post"))),
    preview({ posts: each.posts.slice(0, 2) })]);
  dialog("Proposed themes", content, "Add the ticked ones", (values) => {
    const themes = proposals.flatMap((each, at) => (values[`keep${at}`] ? [{ name: values[`name${at}`], seeds: each.seeds }] : []));
    return themes.length ? edit({ kind: "add", themes }, `Added ${counted(themes.length, "theme")}.`) : byId("dialog").close();
  });
}
