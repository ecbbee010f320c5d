for (const table of document.querySelectorAll("table.sortable")) {
  const body = table.tBodies[0];
  const headers = [...table.tHead.rows[0].cells];
  headers.forEach((header, column) => {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    button.addEventListener("click", () => {
      const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      headers.forEach((other) => other.removeAttribute("aria-sort"));
      header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const order = ({ cells: a }, { cells: b }) =>
        header.classList.contains("number")
          ? Number(a[column].dataset.value) - Number(b[column].dataset.value)
          : a[column].textContent.localeCompare(b[column].textContent);
      body.append(...[...body.rows].sort((a, b) => sign * order(a, b)));
    });
  });
}

for (const search of document.querySelectorAll("input[data-searches]")) {
  const rows = [...document.getElementById(search.dataset.searches).tBodies[0].rows];
  search.addEventListener("input", () => {
    const wanted = search.value.trim().toLowerCase();
    for (const row of rows) row.hidden = !row.textContent.toLowerCase().includes(wanted);
    search.nextElementSibling.textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length} rows`;
  });
}
