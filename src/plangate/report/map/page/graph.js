// The graph of themes and cues.

const CLUSTERS = clusters();
const homeOf = new Map(CLUSTERS.flatMap((one) => [...one.members].map((node) => [node, one])));

function nodePill(node, note, settings = {}) {
  const { name, cues, state: kind = "theme" } = nodes[node];
  return html(
    `button.node.${kind}${state.query && matches(node) ? ".found" : ""}`,
    { ...opens("node", node), title: name, ...settings },
    contour(isTheme(node) ? atlas.cues[cues[0]] : nodes[node]),
    html("span.lines", html("strong", breakable(name)), note && html("small", note)),
  );
}

function noteOn(node, card, width) {
  if (nodes[node].kind === "theme" && widthFor(node) > width) return null;
  if (isTheme(node) || nodes[node].state !== "melodic") return caption(node);
  return homeOf.get(node) !== card && `under ${nodes[homeOf.get(node).roots[0]].name}`;
}

const wireMark = (kind, x, y) =>
  kind in SHAPES && svg("path.mark", { d: SHAPES[kind], transform: `translate(${x - 6} ${y - 6})` });

function wire({ edge, d, x, y }, latent) {
  const link = atlas.links[edge.link];
  const title = link && `${capital(edge.kind)}: ${nodes[edge.cue].name} and ${nodes[edge.node].name}, ${link.summary}`;
  return svg(
    `g.wire.${edge.kind}${latent ? ".latent" : ""}`,
    link ? opens("link", edge.link) : {},
    link && [svg("title", title), svg("path.grip", { d })],
    svg("path.line", { d }),
    wireMark(edge.kind, x, y),
  );
}

function clusterCard(card, room) {
  const tree = treeOf(card);
  const { places, routes, width, height } = arrange(tree, room);
  routes.sort((a, b) => weight(a.edge) - weight(b.edge));
  const wires = routes.map((route) => wire(route, tree.latent.has(route.edge)));
  const drawing = svg("svg.wires", { width, height, "aria-hidden": "true" }, wires);
  const trace = (node) => () => {
    drawing.classList.toggle("tracing", node !== null);
    routes.forEach(({ edge }, at) => wires[at].classList.toggle("traced", edge.cue === node || edge.node === node));
  };
  const pills = places.map(({ node, x, y, width: wide }) =>
    nodePill(node, noteOn(node, card, wide), {
      style: { left: `${x}px`, top: `${y - NODE.height / 2}px`, width: `${wide}px` },
      "data-guest": !card.members.has(node),
      onpointerenter: trace(node),
      onfocus: trace(node),
      onpointerleave: trace(null),
      onblur: trace(null),
    }),
  );
  const unfold = () => {
    card.unfolded = true;
    drawView();
    view.querySelector(`.node[data-opens="node ${card.roots[0]}"]:not([data-guest])`).focus({ preventScroll: true });
  };
  return html(
    "section.card.cluster",
    html("div.plot", { style: { width: `${width}px`, height: `${height}px` } }, drawing, pills),
    html(
      "div.toolbar",
      tree.hidden && moreButton(tree.hidden, unfold),
      tree.latent.size && html("small", `Point at a cue for the rest of its links (${tree.latent.size} more).`),
    ),
  );
}

function graphView(room) {
  const cards = CLUSTERS.filter((one) => [...one.members].some(matches)).map((one) => clusterCard(one, room - CARD_EDGES));
  const alone = [...atlas.cues.keys()].filter((cue) => !homeOf.has(cue) && matches(cue));
  if (!cards.length && !alone.length) return nothing("There are no cues.");
  const sample = (kind) =>
    svg(`svg.wire.${kind}`, { width: 38, height: 12 }, svg("path.line", { d: "M0 6H38" }), wireMark(kind, 19, 6));
  const graph = html(
    "div",
    { role: "group", "aria-label": "Themes and cues. The arrow keys move among them." },
    html("div.clusters", cards),
    alone.length && [
      html("h2", "On their own ", html("small", `${count(alone.length, "cue")} with no link`)),
      html("div.loners", alone.map((cue) => nodePill(cue, caption(cue)))),
    ],
  );
  const key = cards.length && legend(["states", "declared", "undeclared", "accepted"], sample);
  return [key, roving(graph, [...graph.querySelectorAll(".node")])];
}
