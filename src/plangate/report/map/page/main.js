// The tabs, the search, and opening and closing the panel.

const VIEWS = {
  graph: { draw: graphView },
  themes: { draw: themesView, size: atlas.themes.length },
  links: { draw: linksView, size: atlas.links.length },
  matrix: { draw: matrixView },
  cues: { draw: cuesView, size: atlas.cues.length },
  ...(atlas.problems.length ? { problems: { draw: problemsView, size: atlas.problems.length } } : {}),
};

const [view, panel, search] = ["view", "panel", "search"].map(byId);
// On a narrow screen the panel covers the page, and so is shown only when it is asked for.
const narrow = matchMedia("(max-width: 979px)");
let subject = worstFirst.length ? `link ${worstFirst[0]}` : atlas.cues.length ? "node 0" : null;
let opener = null;

function roomIn(element) {
  const { paddingLeft, paddingRight } = getComputedStyle(element);
  return element.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
}

function markSubject() {
  for (const one of view.querySelectorAll("[aria-current]")) one.removeAttribute("aria-current");
  for (const one of view.querySelectorAll(`[data-opens="${subject}"]:not(.cells)`)) one.ariaCurrent = "true";
}

function drawView() {
  if (view.contains(playing?.button ?? null)) stop();
  view.replaceChildren(html("div", warnings(), VIEWS[state.view].draw(roomIn(view))));
  markSubject();
}

function showView(name) {
  state.view = name;
  for (const tab of byId("tabs").children) {
    tab.ariaSelected = tab.id === `tab-${name}`;
    tab.tabIndex = tab.id === `tab-${name}` ? 0 : -1;
  }
  view.setAttribute("aria-labelledby", `tab-${name}`);
  drawView();
  view.scrollTop = 0;
}

function drawPanel() {
  stop();
  byId("sheet").inert = narrow.matches && panel.classList.contains("open");
  if (!subject || !panel.clientWidth) return;
  const back = html("button.more.close", { onclick: closePanel }, "← Back to the map");
  panel.replaceChildren(html("div", back, panelFor(subject, roomIn(panel))));
}

function openPanel(button) {
  subject = button.dataset.opens;
  if (view.contains(button)) opener = button;
  panel.classList.add("open");
  drawPanel();
  markSubject();
  panel.scrollTop = 0;
  panel.querySelector("h2").focus({ preventScroll: true });
}

function closePanel() {
  stop();
  panel.classList.remove("open");
  byId("sheet").inert = false;
  opener?.focus({ preventScroll: true });
}

function drawHeader() {
  const [verdict, ...rest] = atlas.summary.split(": ");
  byId("verdict").append(html(`strong.badge.${atlas.passed ? "declared" : "undeclared"}`, verdict), ` ${capital(rest.join(": "))}`);
  const tabs = Object.entries(VIEWS).map(([name, { size }]) =>
    html(
      "button",
      { id: `tab-${name}`, role: "tab", "aria-controls": "view", onclick: () => showView(name) },
      capital(name),
      size && [" ", html("small", size.toLocaleString("en-GB"))],
    ),
  );
  byId("tabs").append(...tabs);
  roving(byId("tabs"), tabs, (tab) => tab.click());
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-opens]");
  if (button) openPanel(button);
});

document.addEventListener("keydown", (event) => {
  if (event.target === search) return;
  if (event.key === "Escape") closePanel();
  if (event.key === "/") {
    event.preventDefault();
    closePanel();
    search.focus();
  }
});

search.addEventListener("input", () => {
  state.query = search.value.trim().toLowerCase();
  drawView();
});

// A phone's height changes as it scrolls; only a new width needs a new drawing.
let drawnWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth === drawnWidth) return;
  drawnWidth = innerWidth;
  drawView();
  drawPanel();
});

drawHeader();
showView("graph");
drawPanel();
