function sortBy(header) {
  const table = header.closest("table");
  const byText = header.cellIndex === 1;
  const before = header.getAttribute("aria-sort");
  // Scores sort best first; ranks and names, from the start.
  const ascending = before ? before === "descending" : byText || header.cellIndex === 0;
  for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  const key = (row) => {
    const cell = row.cells[header.cellIndex];
    return byText ? cell.textContent : cell.dataset.value;
  };
  const rows = [...table.tBodies[0].rows].sort((one, other) => {
    const [a, b] = [key(one), key(other)];
    if (a === "" || b === "") return (a === "") - (b === ""); // Missing values stay last.
    return (ascending ? 1 : -1) * (byText ? a.localeCompare(b) : a - b);
  });
  table.tBodies[0].append(...rows);
}

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

// Drawn on opening, so that a page with a thousand entries stays light.
function drawHeatMap(entry) {
  if (entry.querySelector(".heat")) return;
  for (const [task, split, scores] of JSON.parse(entry.dataset.scores)) {
    const strip = element("div", { className: "heat" });
    const output = element("output");
    scores.forEach((score, body) => {
      const cell = element("button", { textContent: score, ariaLabel: `Body ${body}: ${score}` });
      const level = Math.min(Math.max(score, 0), 100);
      cell.style.background = `hsl(215 70% ${96 - 0.68 * level}%)`;
      cell.style.color = level > 62 ? "#fff" : "#000";
      const describe = () => (output.value = `Body ${body}: ${BODIES[task][split][body]}`);
      for (const event of ["click", "focus"]) cell.addEventListener(event, describe);
      strip.append(cell);
    });
    const label = `${task} ${split}: choose a body to see its parameters`;
    entry.append(element("small", { textContent: label }), strip, output);
  }
}

function openEntry(hash) {
  const entry = document.getElementById(decodeURIComponent(hash.slice(1)));
  if (entry?.matches(".entry")) entry.open = true;
}

// A real button would put a line break into each heading of a copied table.
for (const button of document.querySelectorAll(".sortable [role=button]")) {
  button.parentElement.addEventListener("click", () => sortBy(button.parentElement));
  button.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    button.click();
  });
}
for (const entry of document.querySelectorAll(".entry")) {
  entry.addEventListener("toggle", () => drawHeatMap(entry));
}
for (const link of document.querySelectorAll(".sortable a")) {
  link.addEventListener("click", () => openEntry(link.hash)); // The hash may be the same again.
}
addEventListener("hashchange", () => openEntry(location.hash));
openEntry(location.hash);
