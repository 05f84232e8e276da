"use strict";
// The user's text gets into the document only through `make`, as text nodes.
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const PANES = ["source", "ir", "assembly"].map(byId);
const MOST_TRIPS_SHOWN = 12;

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// The panes

let currentLink = 0;

function addLines(pane, lines, numbered = false) {
  lines.forEach(([pieces, link, change = ""], index) => {
    const line = make("div", { className: `line ${change}` });
    for (const [text, className] of pieces) line.append(className ? make("span", { className }, text) : text);
    if (link) line.dataset.link = link;
    if (numbered) line.dataset.number = index + 1;
    pane.append(line);
  });
}

function highlight(pane, scrolls) {
  for (const line of pane.querySelectorAll(".current")) line.classList.remove("current");
  const lines = pane.querySelectorAll(`[data-link="${currentLink}"]`);
  for (const line of lines) line.classList.add("current");
  if (scrolls && lines.length) pane.scrollTop = lines[0].offsetTop - pane.clientHeight / 4;
}

function choose(link, from = null) {
  currentLink = link;
  for (const pane of PANES) highlight(pane, pane !== from);
}

// The arrow keys go through the source lines in the order of the pane that has the focus.
function step(pane, by) {
  const links = [...new Set([...pane.querySelectorAll("[data-link]")].map((it) => +it.dataset.link))];
  choose(links[links.indexOf(currentLink) + by] ?? currentLink);
}

const changing = data.stages.flatMap((stage, index) => (stage.lines ? [index] : []));
const changedBefore = (index) => changing.findLast((other) => other < index);
const changedAfter = (index) => changing.find((other) => other > index);

function tally({ lines }) {
  const count = (wanted) => (lines ?? []).filter(([, , change]) => change === wanted).length;
  return [count("added"), count("removed")];
}

function stageLabel(stage, index) {
  const [added, removed] = tally(stage);
  if (added || removed) return `${stage.name} (+${added} \u2212${removed})`;
  return index === 0 ? stage.name : `${stage.name} (${stage.lines ? "operands only" : "no change"})`;
}

// Scrolls to the next run of changed lines, or from the last to the first.
function showNextChange() {
  const pane = byId("ir");
  const starts = [...pane.querySelectorAll(":not(.added, .removed) + :is(.added, .removed), .line:first-child:is(.added, .removed)")];
  const tops = starts.map((line) => Math.min(Math.max(line.offsetTop - 36, 0), pane.scrollHeight - pane.clientHeight));
  pane.scrollTop = tops.find((top) => top > pane.scrollTop + 1) ?? tops[0];
}

function showStage(index) {
  const stage = data.stages[index];
  const [added, removed] = tally(stage);
  const lines = (stage.lines ?? data.stages[changedBefore(index)].lines)
    .filter(([, , change]) => change !== "removed" || (stage.lines && byId("removed").checked))
    .map(([text, link, change]) => [data.ir[text], link, stage.lines ? change : ""]);
  byId("stage").selectedIndex = index;
  byId("ir").replaceChildren();
  addLines(byId("ir"), lines);
  byId("changes").value = `${added} lines added, ${removed} removed`;
  byId("next-change").disabled = !lines.some(([, , change]) => change);
  byId("earlier").disabled = changedBefore(index) === undefined;
  byId("later").disabled = changedAfter(index) === undefined;
  highlight(byId("ir"), true);
}

// The lanes

// Each trip of a plan over n iterations. Its lanes start at `first`, and those from `fresh` to `end` are new.
function tripsOf(plan, n, vscale) {
  const trips = [];
  let done = 0;
  plan.parts.forEach((part, position) => {
    const lanes = part.lanes * (part.scalable ? vscale : 1);
    const vectors = part.vectors ?? 1;
    const add = (first) => {
      const end = Math.min(first + lanes * vectors, n);
      trips.push({ first, fresh: done, end, lanes, vectors, later: position > 0 });
      done = end;
    };
    if (part.overlaps) {
      if (done > 0 && done < n) add(n - lanes);
    } else {
      while (n - done >= (part.vectors ? lanes * vectors : 1)) add(done);
    }
  });
  return trips;
}

function drawTrip(trip, number) {
  const vectors = make("div", { className: "vectors" });
  for (let start = trip.first; start < trip.first + trip.lanes * trip.vectors; start += trip.lanes) {
    const vector = vectors.appendChild(make("div", { className: "vector" }));
    for (let index = start; index < start + trip.lanes; index++) {
      const state = index >= trip.end ? "idle" : index < trip.fresh ? "again" : "active";
      const className = `lane ${state}${trip.later ? " later" : ""}`;
      vector.append(make("div", { className }, state === "idle" ? "" : String(index % 1000)));
    }
  }
  return make("div", { className: "trip" }, make("span", {}, `trip ${number}`), vectors);
}

function drawTrips(picture, trips, n) {
  const half = MOST_TRIPS_SHOWN / 2;
  const hidden = Math.max(trips.length - MOST_TRIPS_SHOWN, 0);
  picture.replaceChildren();
  trips.forEach((trip, index) => {
    if (index < half || index >= half + hidden) picture.append(drawTrip(trip, index + 1));
    else if (index === half) picture.append(make("div", { className: "trip" }, `${hidden} more`));
  });
  const all = trips.reduce((sum, trip) => sum + trip.lanes * trip.vectors, 0);
  const summary = `${n} iterations take ${trips.length} trips, with work for ${n} of ${all} lanes.`;
  const key = " A filled lane shows its iteration, an empty one is off, and a dashed one repeats work.";
  picture.append(make("p", { className: "legend" }, summary + key));
}

function lanesPanel(decision, selected) {
  const first = selected().parts[0];
  const widest = first.lanes * (first.scalable ? data.vscale : 1) * (first.vectors ?? 1);
  const usual = Math.min(decision.trips ?? Math.floor(2.7 * widest) + 1, 999);
  const n = make("input", { type: "range", min: 0, max: Math.max(2 * usual, 100), value: usual });
  const shown = make("output");
  const lengths = [128, 256, 512, 1024, 2048].map((bits) => new Option(`${bits} bits`, bits));
  const bits = make("select", {}, ...lengths);
  bits.value = Math.max(data.vscale * data.vscaleBits, 128);
  const controls = make("div", { className: "controls" }, make("label", {}, "Iterations", n, shown));
  if (decision.plans.some((plan) => plan.parts.some((part) => part.scalable)))
    controls.append(make("label", {}, "Vector length", bits));
  const picture = make("div", { className: "picture" });
  const redraw = () => {
    shown.value = n.value;
    drawTrips(picture, tripsOf(selected(), +n.value, bits.value / data.vscaleBits), +n.value);
  };
  n.oninput = bits.onchange = redraw;
  redraw();
  return [make("div", {}, controls, picture), redraw];
}

// The loops

let tables = 0;

function planTable(plans, select) {
  const name = `plans${tables++}`;
  const lengths = plans[0].cycles.map(([n]) => `n=${n}`);
  const heads = ["Plan", "Cycles per iteration", ...lengths, "Instructions"];
  const rows = plans.map((plan) => {
    const onchange = () => select(plan);
    const radio = make("input", { type: "radio", name, checked: plan.chosen, onchange });
    const label = make("label", {}, radio, plan.description + (plan.chosen ? " (chosen)" : ""));
    const totals = plan.cycles.map(([, cycles]) => cycles.toFixed(0));
    const cells = [label, plan.cycles_per_iteration.toFixed(2), ...totals, `${plan.instructions ?? "-"}`];
    return make("tr", { className: plan.chosen ? "chosen" : "" }, ...cells.map((it) => make("td", {}, it)));
  });
  return make("table", {}, make("tr", {}, ...heads.map((it) => make("th", {}, it))), ...rows);
}

function decisionPanel({ decision, message }) {
  const fact = (className, lead, rest) => make("p", {}, make("strong", { className }, lead), rest);
  let plan = decision.plans.find((each) => each.chosen) ?? decision.plans[0];
  const facts = make("div");
  if (decision.vectorized) facts.append(fact("vectorized", "Vectorized: ", plan?.description ?? message));
  else facts.append(fact("scalar", "Stays scalar: ", decision.cause));
  if (decision.advice) facts.append(fact("", "What would help: ", decision.advice));
  if (decision.checks.length) {
    facts.append(make("p", {}, "It runs only if, at run time:"));
    facts.append(make("ul", {}, ...decision.checks.map((check) => make("li", {}, check))));
  }
  const panel = make("div", { className: "decision" }, facts);
  if (plan) {
    const [lanes, redraw] = lanesPanel(decision, () => plan);
    facts.append(planTable(decision.plans, (other) => { plan = other; redraw(); }));
    if (decision.vectorized || decision.plans.length > 1) panel.append(lanes);
  }
  return panel;
}

function loopCard({ where, link, remarks }) {
  const onclick = () => { choose(link); byId("panes").scrollIntoView({ block: "nearest" }); };
  const parts = remarks.map((it) => (it.decision ? decisionPanel(it) : make("p", {}, `Note: ${it.message}`)));
  return make("section", { className: "loop" }, make("h2", {}, make("button", { onclick }, where)), ...parts);
}

document.title = byId("title").textContent = `${data.sources[0].name} for ${data.target}`;
for (const { name, lines } of data.sources) {
  if (data.sources.length > 1) byId("source").append(make("div", { className: "line file" }, name));
  addLines(byId("source"), lines, true);
}
addLines(byId("assembly"), data.assembly);
for (const pane of PANES) {
  pane.onclick = ({ target }) => {
    const line = target.closest("[data-link]");
    if (line) choose(+line.dataset.link, pane);
  };
  pane.onkeydown = (event) => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (by) event.preventDefault(), step(pane, by);
  };
}
byId("stage").append(...data.stages.map((stage, index) => new Option(stageLabel(stage, index), stage.name)));
byId("next-change").onclick = showNextChange;
byId("stage").onchange = byId("removed").onchange = () => showStage(byId("stage").selectedIndex);
byId("earlier").onclick = () => showStage(changedBefore(byId("stage").selectedIndex));
byId("later").onclick = () => showStage(changedAfter(byId("stage").selectedIndex));
showStage(Math.max(data.stages.findIndex((stage) => stage.name === "vectorize"), 0));
for (const loop of data.loops) byId("loops").append(loopCard(loop));
byId("model").textContent = data.loops.length ? data.model : "No loop is left to vectorize.";
choose(data.loops[0]?.link ?? 0);
