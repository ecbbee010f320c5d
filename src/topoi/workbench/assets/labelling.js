// Labelling by keyboard: posts that teach the model, and apart from them the random sample that measures it.

const SHORTCUTS = "123456789abcdefghijklmnopqrtvwxyz"; // S skips, and U undoes
let order = "suggested";
const skipped = [];

// The keys follow the names, and so stay the same from post to post.
function choices(decide, hinted) {
  const options = [...sortedThemes().map((theme, at) => [SHORTCUTS[at], theme.key]), ["0", NO_THEME]];
  keys = Object.fromEntries(options.filter(([key]) => key).map(([key, theme]) => [key, () => decide(theme)]));
  return el("div.choices", {}, options.map(([key, theme]) =>
    el("button.choice", { onclick: once(() => decide(theme)), "aria-current": theme === hinted }, key && el("kbd", {}, key), swatch(theme), el("span.title", {}, nameOf(theme)))));
}

const needsThemes = (title) => el("div.narrow", {}, el("h1", {}, title), el("div.empty", {}, "There is no theme to choose yet. Make some under ", el("a", { href: "#themes" }, "Themes"), "."));

async function teachPage() {
  if (!project.themes.length) return needsThemes("Teach the model");
  const { done, next } = await ask("/teach", { order, skipped });
  const menu = el("select", { id: "order", "aria-label": "Order", onchange: () => ((order = menu.value), menu.blur(), show()) },
    el("option", { value: "suggested" }, "Those that teach most first"), el("option", { value: "random" }, "In random order"));
  menu.value = order;
  const head = [el("h1", {}, "Teach the model"), el("div.row", {}, menu, el("span.soft", {}, `${counted(done, "post")} decided so far.`))];
  if (!next) return el("div.narrow", {}, head, el("div.empty", {}, "No post is left to label."));
  const decide = (theme) => edit({ kind: "mark", post: next.post, theme, good: true });
  const skip = () => (skipped.push(next.post), show());
  const list = choices(decide, next.theme);
  Object.assign(keys, { s: skip, " ": () => decide(next.theme) });
  return el("div.narrow", {}, head, postText(next, ".large"), list,
    el("div.row.soft", {}, el("kbd", {}, "Space"), "takes the model's guess, which is shaded.", button("Skip (S)", skip, ".quiet"), themeChip(next)));
}

async function samplePage() {
  if (!project.themes.length) return needsThemes("The random sample");
  const found = await ask("/sample");
  const decide = (theme) => edit({ kind: "gold", post: found.next.post, theme });
  keys = {};
  const queue = found.next ? [postText(found.next, ".large"), choices(decide, found.earlier)] : el("div.empty", {}, "The whole sample is labelled.");
  const earlier = found.next && found.earlier !== null;
  if (earlier) keys[" "] = () => decide(found.earlier);
  const shares = found.shares?.map((each) => [each.group === null && each.concept, each.group ?? "all", each.corrected ? ranged(each.corrected) : "too few labels", percent(each.uncorrected, 1)]);
  return el("div.narrow", {},
    el("h1", {}, "The random sample"),
    el("p.soft", {}, `${number(found.done)} of ${counted(found.size, "post")} labelled. They measure the model and never teach it, so its guess is hidden and none can be skipped. Do this once the themes are settled.`),
    queue,
    earlier && el("p.soft", {}, `Themes were added or removed since you gave ${counted(found.stale, "label")} here, so those need another look. `, el("kbd", {}, "Space"), " keeps your earlier answer, which is shaded."),
    el("h3", {}, "Accuracy and corrected shares"),
    found.accuracy
      ? [el("p", {}, `The model agrees with you on ${ranged(found.accuracy)} of posts. Intervals are 95%.`),
        found.differences.map((each) => el("p", {}, `“${each.concept}” is ${(100 * each.gap.value).toFixed(1)} points more common in “${each.group}” than in “${each.other}” (q ${each.q.toPrecision(1)}).`)),
        el("p.soft", {}, "Decide beforehand how many to label. Stopping when a difference shows makes false ones likelier."),
        table(["Theme", "Among", "Corrected share", "The model's count"], shares)]
      : el("p.soft", {}, "These show from 10 labels on. About 200 give intervals of a few points."));
}
