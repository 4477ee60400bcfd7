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
// A real button would put a line break into each heading of a copied table.
for (const button of document.querySelectorAll(".sortable [role=button]")) {
  button.parentElement.addEventListener("click", () => sortBy(button.parentElement));
  button.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    button.click();
  });
}
