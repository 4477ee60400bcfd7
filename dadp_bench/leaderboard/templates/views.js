// The page shows one view at a time, which the address names.
const views = [...document.querySelectorAll(".view")];
const boards = views.filter((view) => view.matches(".board"));
const switches = document.querySelector("#switches");
const CHOICES = ["suite", "split", "track"];

function placeOf(board) {
  return Object.fromEntries(CHOICES.map((choice) => [choice, board.dataset[choice]]));
}

// Each choice narrows the tables, unless none that is left has it.
function closestBoard(wanted) {
  let left = boards;
  for (const choice of CHOICES) {
    const isWanted = (board) => board.dataset[choice].toLowerCase() === wanted[choice]?.toLowerCase();
    const isUsual = (board) => choice === "split" && "headline" in board.dataset;
    left = [left.filter(isWanted), left.filter(isUsual), left].find((found) => found.length) ?? [];
    left = left.filter((board) => board.dataset[choice] === left[0].dataset[choice]);
  }
  return left[0];
}

function switchOf(choice, place) {
  const above = CHOICES.slice(0, CHOICES.indexOf(choice));
  const links = new Map();
  if (choice === "suite") {
    links.set("", element("a", { href: "#overview", ariaCurrent: String(!place.suite) }, "overview"));
  }
  for (const { dataset } of boards) {
    if (!above.every((other) => dataset[other] === place[other])) continue;
    const value = dataset[choice];
    if (links.has(value)) continue;
    const href = addressOf(placeOf(closestBoard({ ...place, [choice]: value })));
    const ariaCurrent = String(value === place[choice]);
    links.set(value, element("a", { href, ariaCurrent }, dataset[`${choice}Name`]));
  }
  const label = choice[0].toUpperCase() + choice.slice(1);
  const row = { className: "switch", role: "group", ariaLabel: label };
  return element("div", row, element("span", {}, label), element("div", {}, ...links.values()));
}

function show() {
  const wanted = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const isNamed = (view) => (view.id ? view.id in wanted : "entry" in wanted && view.dataset.entry === wanted.entry);
  const board = "suite" in wanted ? closestBoard(wanted) : undefined;
  const view = board ?? views.find(isNamed) ?? views[0];
  const isNew = view.hidden;
  for (const other of views) other.hidden = other !== view;
  switches.hidden = !board && view.id !== "overview";
  const place = board ? placeOf(board) : {};
  const focused = switches.contains(document.activeElement) && document.activeElement.textContent;
  switches.replaceChildren(...CHOICES.slice(0, board ? 3 : 1).map((choice) => switchOf(choice, place)));
  [...switches.querySelectorAll("a")].find((link) => link.textContent === focused)?.focus();
  if (board) history.replaceState(null, "", addressOf(place));
  if (view.id === "compare") history.replaceState(null, "", addressOf(drawComparison(wanted)));
  if (view.matches(".entry")) drawHeatMap(view);
  document.title = `${view.querySelector("h1").textContent} - dadp-bench`;
  if (isNew) scrollTo(0, 0);
}

addEventListener("hashchange", show);
show();
