function heatCell(tag, score) {
  const cell = element(tag, { textContent: score });
  const level = Math.min(Math.max(score, 0), 100);
  cell.style.background = `hsl(215 70% ${96 - 0.68 * level}%)`;
  cell.style.color = level > 62 ? "#fff" : "#000";
  return cell;
}

// One tab stop, within which the arrow keys move.
function heatStrip(task, split, scores) {
  const output = element("output");
  const cells = scores.map((score) => heatCell("button", score));
  cells.forEach((cell, body) => {
    cell.tabIndex = body ? -1 : 0;
    cell.ariaLabel = `Body ${body}: ${scores[body]}`;
    const choose = () => {
      for (const other of cells) other.tabIndex = other === cell ? 0 : -1;
      output.value = `Body ${body}: ${BODIES[task][split][body]}`;
    };
    for (const event of ["click", "focus"]) cell.addEventListener(event, choose);
    cell.addEventListener("keydown", (event) => {
      const perRow = cells.filter((other) => other.offsetTop === cells[0].offsetTop).length;
      const moves = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -perRow, ArrowDown: perRow };
      const move = { ...moves, Home: -body, End: cells.length - 1 - body }[event.key];
      if (move === undefined) return;
      event.preventDefault();
      cells[body + move]?.focus();
    });
  });
  const label = `${task}, ${split}`;
  const strip = element("div", { className: "heat", role: "toolbar", ariaLabel: label }, ...cells);
  return [element("h3", {}, label), strip, output];
}

// Drawn on opening, so that a page with a thousand entries stays light.
function drawHeatMap(entry) {
  const strips = JSON.parse(entry.dataset.scores);
  if (!strips.length || entry.querySelector(".heat")) return;
  const levels = [0, 25, 50, 75, 100].map((score) => heatCell("span", score));
  const words = " Darker is better. Choose a body, or use the arrow keys, to see its parameters.";
  entry.append(
    element("h2", {}, "The score on each body"),
    element("p", { className: "key heat-key" }, ...levels, words),
    ...strips.flatMap((strip) => heatStrip(...strip)),
  );
}
