// The map of the corpus: a dot for each of a random part of the posts.

const SIDE = 720;
const canvas = el("canvas", { width: SIDE, height: SIDE, role: "img", "aria-label": "A map of the posts, coloured by theme" });
let layout = null;
const placeOf = (index) => layout.places[index].map((each) => 20 + each * (SIDE - 40));

function drawMap(chosen) {
  const pen = canvas.getContext("2d");
  pen.clearRect(0, 0, SIDE, SIDE);
  drawMap.chosen = chosen;
  if (!layout) {
    Object.assign(pen, { font: "28px sans-serif", fillStyle: "#59636e", textAlign: "center" }).fillText("Drawing the map…", SIDE / 2, SIDE / 2);
    drawMap.asked ??= ask("/map").then((found) => ((layout = found), drawMap(drawMap.chosen)));
    return;
  }
  project.points.forEach((theme, index) => {
    const key = project.themes[theme]?.key ?? NO_THEME;
    pen.globalAlpha = chosen === null ? 0.8 : key === chosen ? 1 : 0.18;
    pen.fillStyle = key === chosen && !key ? "#59636e" : colourOf(key);
    pen.beginPath();
    pen.arc(...placeOf(index), layout.posts.length < 600 ? 6 : 4, 0, 2 * Math.PI);
    pen.fill();
  });
}

canvas.onclick = (event) => {
  if (!layout) return;
  const [x, y] = [event.offsetX, event.offsetY].map((each) => (each * SIDE) / canvas.clientWidth);
  const distances = layout.posts.map((_, index) => Math.hypot(placeOf(index)[0] - x, placeOf(index)[1] - y));
  const nearest = Math.min(...distances);
  if (nearest < 24) return why(layout.posts[distances.indexOf(nearest)]);
};
