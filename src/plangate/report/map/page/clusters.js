// Which nodes share a card of the graph, and the tree that each card hangs them on.

const CLUSTER = { whole: 16, folded: 20, siblings: 10, crossings: 5 };

const across = (edge, node) => (edge.cue === node ? edge.node : edge.cue);
const weight = (edge) => ["states", "declared", "accepted", "undeclared"].indexOf(edge.kind);
const heaviest = (edges) => edges.reduce((most, edge) => Math.max(most, weight(edge)), 1);
const edgesOf = nodes.map(() => []);
for (const edge of atlas.edges.toSorted((a, b) => weight(a) - weight(b))) {
  for (const end of [edge.cue, edge.node]) edgesOf[end].push(edge);
}

// Breadth first, so that an edge only ever joins one column to itself or to the next.
function grow(roots, follows = () => true) {
  const places = new Map(roots.map((node) => [node, { node, root: node, depth: 0, children: [] }]));
  for (const parent of places.values()) {
    for (const stem of edgesOf[parent.node]) {
      const node = across(stem, parent.node);
      if (places.has(node) || !follows(stem)) continue;
      places.set(node, { node, root: parent.root, depth: parent.depth + 1, children: [], parent, stem });
      parent.children.push(places.get(node));
    }
  }
  return places;
}

function cluster(roots, members) {
  return { roots, members: new Set(members), edges: new Set(members.flatMap((node) => edgesOf[node])) };
}

// A large web would be all crossing lines. Each theme takes a card instead, with the cues that are nearest
// to it, and a neighbour from another card appears there as a guest.
function byTheme(themes) {
  const staters = themes.flatMap((theme) => edgesOf[theme].filter((edge) => edge.kind === "states"));
  const themeOf = new Map(staters.map((edge) => [edge.cue, edge.node]));
  const members = new Map(themes.map((theme) => [theme, []]));
  for (const { node, root } of grow([...themes, ...themeOf.keys()]).values()) {
    members.get(themeOf.get(root) ?? root).push(node);
  }
  return themes.map((theme) => cluster([theme], members.get(theme)));
}

// Those that need attention first, then the largest.
function clusters() {
  const seen = new Set();
  const found = [];
  // With no theme to hang from, a card hangs from the cue that lends most and borrows least.
  const pull = (node) => edgesOf[node].reduce((sum, edge) => sum + (edge.node === node ? 1 : -1), 0);
  for (const node of atlas.cues.keys()) {
    if (seen.has(node)) continue;
    const members = [...grow([node]).keys()];
    members.forEach((member) => seen.add(member));
    if (members.length < 3 && edgesOf[node].every((edge) => edge.kind === "states")) continue;
    const themes = members.filter(isTheme).sort((a, b) => (nodes[a].kind === "family") - (nodes[b].kind === "family"));
    if (themes.length > 1 && members.length > CLUSTER.whole) found.push(...byTheme(themes));
    else found.push(cluster(themes.length ? themes : [members.reduce((a, b) => (pull(b) > pull(a) ? b : a))], members));
  }
  for (const one of found) one.worst = heaviest([...one.edges]);
  return found.sort((a, b) => b.worst - a.worst || b.members.size - a.members.size);
}

// A crowded card starts with each node's most pressing children; a search, with what matches.
function chosen(places, { members, unfolded }) {
  const every = [...places.values()];
  if (unfolded || every.length <= CLUSTER.folded) return every;
  const urgency = (place) => (place.stem.kind === "states" ? 4 : heaviest(edgesOf[place.node]));
  const pressing = (place) => place.children.toSorted((a, b) => urgency(b) - urgency(a)).slice(0, CLUSTER.siblings);
  const kept = new Set(every.filter((place) => !place.parent || (state.query && members.has(place.node) && matches(place.node))));
  for (const place of kept) if (!state.query || matches(place.node)) pressing(place).forEach((child) => kept.add(child));
  for (const place of kept) if (place.parent) kept.add(place.parent);
  return every.filter((place) => kept.has(place));
}

// One copy of a theme shares notes with every cue that quotes it. Where lines would tangle, a cue shows one
// of each kind, and the others when it is pointed at.
function latentAmong(edges, places) {
  const isStem = (edge) => places.get(edge.cue).stem === edge || places.get(edge.node).stem === edge;
  const crossing = edges.filter((edge) => !isStem(edge) && weight(edge) > 1);
  if (crossing.length <= CLUSTER.crossings) return new Set();
  const kinds = (edge) => [edge.cue, edge.node].map((node) => `${node} ${edge.kind}`);
  const shown = new Set(edges.filter(isStem).flatMap(kinds));
  const latent = new Set();
  for (const edge of crossing) {
    if (kinds(edge).some((kind) => shown.has(kind))) latent.add(edge);
    else kinds(edge).forEach((kind) => shown.add(kind));
  }
  return latent;
}

// A card's tree as it is to be drawn, and how many nodes are folded away.
function treeOf(one) {
  const whole = grow(one.roots, (edge) => one.edges.has(edge));
  const places = new Map(chosen(whole, one).map((place) => [place.node, place]));
  for (const place of places.values()) place.children = place.children.filter((child) => places.has(child.node));
  const edges = [...one.edges].filter((edge) => places.has(edge.cue) && places.has(edge.node));
  return { places, edges, latent: latentAmong(edges, places), hidden: whole.size - places.size };
}
