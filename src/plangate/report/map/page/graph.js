// The graph of themes and cues.

const CLUSTERS = clusters();
const clustered = new Set(CLUSTERS.flatMap((cluster) => cluster.members));

function nodePill(node, settings = {}, captioned = isTheme(node) || nodes[node].state !== "melodic") {
  const { name, cues, state: kind = "theme" } = nodes[node];
  const note = captioned && caption(node);
  return html(
    `button.node.${kind}${state.query && !matches(node) ? ".faint" : ""}`,
    { ...opens("node", node), title: name, ...settings },
    contour(isTheme(node) ? atlas.cues[cues[0]] : nodes[node]),
    html("span.lines", html("strong", name), note && html("small", note)),
  );
}

const wireMark = (kind, x, y) =>
  kind in SHAPES && svg("path.mark", { d: SHAPES[kind], transform: `translate(${x - 6} ${y - 6})` });

function wire({ edge, d, x, y }) {
  const link = atlas.links[edge.link];
  const title = link && `${capital(edge.kind)}: ${nodes[edge.cue].name} and ${nodes[edge.node].name}, ${link.summary}`;
  return svg(
    `g.wire.${edge.kind}`,
    link ? opens("link", edge.link) : {},
    link && [svg("title", title), svg("path.grip", { d })],
    svg("path.line", { d }),
    wireMark(edge.kind, x, y),
  );
}

function clusterCard(cluster, room) {
  const { places, routes, width, height } = arrange(cluster, room);
  routes.sort((a, b) => weight(a.edge) - weight(b.edge));
  const wires = routes.map(wire);
  const drawing = svg("svg.wires", { width, height, "aria-hidden": "true" }, wires);
  const trace = (node) => () => {
    drawing.classList.toggle("tracing", node !== null);
    routes.forEach(({ edge }, at) => wires[at].classList.toggle("traced", edge.cue === node || edge.node === node));
  };
  const pills = places.map(({ node, x, y, width: wide }) =>
    nodePill(node, {
      style: { left: `${x}px`, top: `${y - NODE.height / 2}px`, width: `${wide}px` },
      onpointerenter: trace(node),
      onfocus: trace(node),
      onpointerleave: trace(null),
      onblur: trace(null),
    }),
  );
  const style = { width: `${width}px`, height: `${height}px` };
  return html("section.card.cluster", html("div.plot", { style }, drawing, pills));
}

// A search keeps the cues that match and whatever they are joined to.
function narrowed(cluster) {
  if (!state.query) return cluster;
  const kept = new Set(cluster.members.filter(matches).flatMap((node) => edgesOf[node]));
  return { ...cluster, edges: cluster.edges.filter((edge) => kept.has(edge)) };
}

function graphView(room) {
  const cards = CLUSTERS.filter((cluster) => cluster.members.some(matches)).map((one) => clusterCard(one, room - 42));
  const alone = [...atlas.cues.keys()].filter((cue) => !clustered.has(cue) && matches(cue));
  if (!cards.length && !alone.length) return nothing("There are no cues.");
  const sample = (kind) =>
    svg(`svg.wire.${kind}`, { width: 38, height: 12 }, svg("path.line", { d: "M0 6H38" }), wireMark(kind, 19, 6));
  const graph = html(
    "div",
    { role: "group", "aria-label": "Themes and cues. The arrow keys move among them." },
    html("div.clusters", cards),
    alone.length && [
      html("h2", "On their own ", html("small", `${count(alone.length, "cue")} with no link`)),
      html("div.loners", alone.map((cue) => nodePill(cue, {}, true))),
    ],
  );
  const key = cards.length && legend(["states", "declared", "undeclared", "accepted"], sample);
  return [key, roving(graph, [...graph.querySelectorAll(".node")])];
}
