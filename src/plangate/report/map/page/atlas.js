// The project's data (see types.py), and the small pieces by which every view names and opens it.

const atlas = JSON.parse(byId("atlas").textContent);
const nodes = [...atlas.cues, ...atlas.themes];
const isTheme = (node) => node >= atlas.cues.length;

const STATUSES = ["declared", "accepted", "undeclared"];
// Each status has a shape of its own, in a 12 by 12 box, so that none rests on colour.
const SHAPES = {
  declared: "M6 1.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 1 0 0-9z",
  accepted: "M1.5 1.5h9v9h-9zM3.5 3.5v5h5v-5z",
  undeclared: "M6 .5l6 10.5h-12z",
};

const pairKey = (a, b) => `${Math.min(a, b)} ${Math.max(a, b)}`;
const linkBetween = new Map(atlas.links.map((link, at) => [pairKey(link.cue, link.other), at]));
// A passage that is upside down or backwards is only a warning, so it comes after the plain ones.
const isTurned = (link) => atlas.links[link].comparisons.some((one) => one.form !== "prime");
const severity = (link) => STATUSES.indexOf(atlas.links[link].status) - isTurned(link) / 2;
const worstFirst = [...atlas.links.keys()].sort((a, b) => severity(b) - severity(a));
const linksOf = nodes.map(() => []);
for (const at of worstFirst) for (const end of ["cue", "other"]) linksOf[atlas.links[at][end]].push(at);

const state = { view: "graph", query: "" };

function matches(node) {
  const { name, theme, family } = nodes[node];
  return [name, theme, family].some((text) => text?.toLowerCase().includes(state.query));
}

const mark = (status) =>
  svg(`svg.mark.${status}`, { viewBox: "0 0 12 12", "aria-hidden": "true" }, svg("path", { d: SHAPES[status] }));
const badge = (status) => html(`span.badge.${status}`, mark(status), capital(status));

// Whatever has `data-opens` fills the panel when it is pressed: "link 3", "node 7" or "pair 2 9".
const opens = (...subject) => ({ "data-opens": subject.join(" ") });
const nodeButton = (node) => html("button.name", opens("node", node), nodes[node].name);

function linkTitle({ cue, other }) {
  return [nodes[cue].name, html("span.joint", " and "), nodes[other].name];
}

// From one end's point of view, a link is named by its other end.
function linkRow(at, from) {
  const link = atlas.links[at];
  const title = from === undefined ? linkTitle(link) : nodes[link.cue === from ? link.other : link.cue].name;
  const text = html("span.lines", html("strong", title), html("small", link.summary));
  return html("li", html("button.row", opens("link", at), text, badge(link.status)));
}

function caption(node) {
  const { kind, state, theme } = nodes[node];
  if (isTheme(node)) return { family: "Family", unplanned: "Parent with no plan", cue: "Cue" }[kind] ?? "Theme";
  return { unreadable: "Can’t be read", unmelodic: "No melody" }[state] ?? theme;
}

const extent = ({ notes }) => (notes ? count(notes, "note") : "the full theme");

const nothing = (text) => html("p.empty", state.query ? "No cue or theme has that in its name." : text);

function legend(statuses, sample) {
  const meanings = { states: "States the theme", accepted: "Accepted in the baseline" };
  const entry = (status) => html("li", sample(status), meanings[status] ?? capital(status));
  return html("ul.legend", { "aria-label": "Key" }, statuses.map(entry));
}
