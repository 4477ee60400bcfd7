function sortBy(header) {
  const table = header.closest("table");
  const byText = header.classList.contains("text");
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

// Drawn on opening, so that a page with a thousand entries stays light.
function drawHeatMap(entry) {
  if (entry.querySelector(".heat")) return;
  for (const [task, split, scores] of JSON.parse(entry.dataset.scores)) {
    const label = document.createElement("small");
    label.textContent = `${task} ${split}`;
    const strip = document.createElement("div");
    strip.className = "heat";
    scores.forEach((score, domain) => {
      const cell = document.createElement("span");
      const level = Math.min(Math.max(score, 0), 100);
      cell.textContent = score;
      cell.title = `Domain ${domain}: ${BODIES[task][split][domain]}`;
      cell.style.background = `hsl(215 70% ${96 - 0.68 * level}%)`;
      cell.style.color = level > 62 ? "#fff" : "#000";
      strip.append(cell);
    });
    entry.append(label, strip);
  }
}

function openLinkedEntry() {
  const entry = document.getElementById(location.hash.slice(1));
  if (entry?.matches(".entry")) entry.open = true;
}

for (const header of document.querySelectorAll(".sortable th")) {
  header.addEventListener("click", () => sortBy(header));
}
for (const entry of document.querySelectorAll(".entry")) {
  entry.addEventListener("toggle", () => drawHeatMap(entry));
}
addEventListener("hashchange", openLinkedEntry);
openLinkedEntry();
