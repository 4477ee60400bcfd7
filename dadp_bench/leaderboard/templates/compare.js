const comparing = document.querySelector("#compare form");

function fill(select, options, wanted) {
  select.replaceChildren(...options);
  if (options.some((option) => option.value === wanted)) select.value = wanted;
}

// Each pair is stored one way round.
function leadsOf(first, second, split) {
  const { leads } = COMPARISONS;
  const reversed = ([value, low, high, significant]) => [-value, -high, -low, significant];
  return leads[first][second]?.[split] ?? leads[second][first]?.[split]?.map(reversed);
}

function signed(value) {
  return `${value < 0 ? "-" : "+"}${Math.abs(value).toFixed(1)}`;
}

function leadText([value, low, high, significant]) {
  return `${signed(value)} [${signed(low)}, ${signed(high)}]${significant ? "*" : ""}`;
}

function cautions(pair, hasIntervals) {
  const [one, other] = pair.map((option) => option.dataset);
  const said = [];
  if (one.track && other.track && one.track !== other.track) {
    said.push(`They are in different tracks: ${one.track}, against ${other.track}.`);
  }
  if ([one, other].some(({ seeds }) => seeds && seeds < MIN_SEEDS)) {
    said.push("With so few training seeds, this holds for these policies and not for their methods.");
  }
  if (!hasIntervals) said.push("For this pair's intervals, run dadp-bench compare on their files.");
  return said.join(" ");
}

// Returns the choices that it settled on.
function drawComparison(wanted) {
  const { compare: first, with: second, split } = comparing.elements;
  if (!first.options.length) return { compare: "" };
  const { scores } = COMPARISONS;
  if (Object.hasOwn(scores, wanted.compare)) first.value = wanted.compare;
  if (first.selectedIndex < 0) first.selectedIndex = 0;
  const chosen = first.selectedOptions[0];
  const rivals = [...chosen.parentElement.children].filter((option) => option !== chosen);
  const floor = rivals.find((option) => option.dataset.name === "Fixed")?.value;
  const isRival = rivals.some((option) => option.value === wanted.with);
  fill(second, rivals.map((option) => option.cloneNode(true)), isRival ? wanted.with : floor);
  const [ours, theirs] = [scores[first.value], scores[second.value] ?? {}];
  const shared = Object.keys(ours).filter((name) => name in theirs);
  fill(split, shared.map((name) => new Option(name)), wanted.split);

  const [table, caution] = document.querySelectorAll("#compare table, #compare .caution");
  table.replaceChildren();
  caution.textContent = "These have no split in common.";
  if (shared.length) {
    const pair = [chosen, second.selectedOptions[0]];
    const leads = leadsOf(first.value, second.value, split.value);
    const line = (tag, name, ...cells) =>
      element("tr", {}, element("th", { className: "text" }, name), ...cells.map((cell) => element(tag, {}, cell)));
    table.append(line("th", "Task", ...pair.map((option) => option.dataset.name), "Difference"));
    ours[split.value].forEach(([task, score], at) => {
      const other = theirs[split.value][at][1];
      const lead = leads ? leadText(leads[at]) : signed(score - other);
      table.append(line("td", task, score.toFixed(1), other.toFixed(1), lead));
    });
    caution.textContent = cautions(pair, leads);
  }
  return Object.fromEntries(new FormData(comparing));
}

comparing.addEventListener("change", () => {
  location.hash = addressOf(new FormData(comparing));
});
