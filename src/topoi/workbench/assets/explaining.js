// The pages on the table's own labels: rules that explain them, and the audit's suspects.

let draft = "";
let form = []; // what the menus were set to
let tried = null; // the last trial, with its rule
let suspects = null;

const needsLabels = (title) => el("div.narrow", {}, el("h1", {}, title),
  el("div.empty", {}, "This needs labels, such as a stance, on some of the posts. Start a project with ", el("code", {}, "--label COLUMN"), "."));

function rulesPage() {
  if (project.labels.length < 2) return needsLabels("Explain the labels");
  const theme = el("select", { "aria-label": "Theme" }, themeOptions());
  const verb = el("select", { "aria-label": "Verb" }, el("option", { value: "" }, "means"), el("option", { value: "!" }, "rules out"));
  const label = el("select", { "aria-label": "Label" }, project.labels.map((each) => el("option", { value: each }, each)));
  const box = el("textarea.code", { id: "rule", rows: 2, value: draft, "aria-label": "Rule", oninput: () => (draft = box.value) });
  const write = () => (draft = box.value = `Theme(P, ${JSON.stringify(nameOf(theme.value))}) -> ${verb.value}Label(P, ${JSON.stringify(label.value)})`);
  const menus = [theme, verb, label];
  menus.forEach((menu, at) => {
    if ([...menu.options].some((option) => option.value === form[at])) menu.value = form[at];
    menu.onchange = () => ((form = menus.map((each) => each.value)), write());
  });
  if (!draft && project.themes.length) write();
  const attempt = async (rule) => ((tried = { rule, ...(await task("trial", rule)) }), show());
  return el("div.narrow", {},
    el("h1", {}, "Explain the labels"),
    el("p.soft", {}, `Say what goes with “${project.label}”, and see whether a classifier that is told so does better.`),
    project.themes.length > 0 && el("div.row", {}, "The theme", theme, verb, label),
    el("div.row", {}, box, button("Try it", () => attempt(draft), ".main")),
    el("small", {}, "Any rule will do, such as ", el("code", {}, `Post(P, Body) & has(Body, "hoax") -> Label(P, ${JSON.stringify(project.labels[0])})`)),
    tried && trialResult(),
    el("h3", {}, "Kept rules"),
    project.rules.map((rule) => el("div.post", {}, el("code", {}, rule.text),
      el("div.row", {}, button("Try again", () => attempt(rule.text), ".quiet"), button("Drop", () => edit({ kind: "drop", rule: rule.key }, "Dropped."), ".quiet")))),
    !project.rules.length && el("p.soft", {}, "None yet."));
}

function trialResult() {
  const points = (value) => `${value < 0 ? "−" : "+"}${Math.abs(100 * value).toFixed(1)}`;
  const { change, rule } = tried;
  const verdict = change.low > 0 ? (tried.weight < 0 ? "Its opposite helps" : "It helps") : change.high < 0 ? "It harms" : "No clear change";
  const explain = (each) => () => dialog(`Why “${each.after}”?`, [postText(each), el("p.soft", {},
    `Without the rule, a model that had not seen this post gave “${each.after}” ${percent(each.chance_before)}, and chose “${each.before}”. With it, that became ${percent(each.chance_after)}. `,
    "A rule can also move posts that it does not cover, since all weights are learned again.")]);
  const kept = project.rules.some((each) => each.text === rule.trim());
  return [
    el("h3", {}, `${verdict}: ${points(change.value)} points of accuracy (${points(change.low)} to ${points(change.high)})`),
    el("p", {}, el("code", {}, rule)),
    el("p", {}, `It covers ${counted(tried.covers, "post")}. On ${counted(tried.scored, "labelled post")}, cross-validated accuracy is ${percent(tried.without.value, 1)} without it and ${percent(tried.with_it.value, 1)} with it. `,
      tried.weight < 0 ? "The labels run against it: its learned weight is negative." : `Its learned weight is ${tried.weight.toFixed(2)}.`),
    el("p.soft", {}, "Of many rules that you try, some will seem to help by luck. Confirm the final model on other labels."),
    el("div.row", {}, !kept && button("Keep it", () => ((tried = null), edit({ kind: "keep", rule }, "Kept.")), ".main"), button(kept ? "Close" : "Drop it", () => ((tried = null), show()))),
    el("h3", {}, `It changes ${counted(tried.changed, "prediction")}`),
    tried.changes.map((each) => postCard(each, button(`${each.before} → ${each.after}, labelled ${each.label} · why?`, explain(each), ".quiet"), themeChip(each))),
    tried.covers > 0 && el("h3", {}, "Some that it covers"),
    tried.covered.map((each) => postCard(each, themeChip(each))),
  ];
}

function auditPage() {
  if (project.labels.length < 2) return needsLabels("Review suspect labels");
  const run = async () => (({ suspects } = await task("suspects")), show());
  const decide = (each, label) => () => edit({ kind: "correct", post: each.post, label }, label === each.label ? "Confirmed." : "Corrected.");
  const left = suspects?.filter((each) => !project.corrected.includes(each.post));
  return el("div.narrow", {},
    el("h1", {}, "Review suspect labels"),
    el("p.soft", {}, `The audit ranks the posts whose “${project.label}” looks wrong. It errs too, so read each. Your table stays as it is: corrections go into the export.`),
    el("div.row", {}, button(suspects ? "Audit again" : "Run the audit", run, suspects ? "" : ".main")),
    left?.length === 0 && el("div.empty", {}, "None is left. Audit again for the next ones."),
    left?.map((each) => postCard(each, button(`Keep ${each.label}`, decide(each, each.label), ".quiet"),
      project.labels.filter((label) => label !== each.label).map((label) => button(`Change to ${label}${label === each.suggested ? " (suggested)" : ""}`, decide(each, label), ".quiet")))));
}
