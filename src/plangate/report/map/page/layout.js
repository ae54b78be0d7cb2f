// Where the graph's nodes go. Each cluster is a tree that grows rightwards from its themes, and each node has
// room of its own, so no name is ever covered and nothing moves from one opening to the next.

const NODE = { height: 34, row: 44, gutter: 64, indent: 34, bow: 40 };

const edgesOf = nodes.map(() => []);
for (const edge of atlas.edges) for (const end of [edge.cue, edge.node]) edgesOf[end].push(edge);
const across = (edge, node) => (edge.cue === node ? edge.node : edge.cue);
const weight = (edge) => ["states", "declared", "accepted", "undeclared"].indexOf(edge.kind);

// Breadth first, so that an edge only ever joins one column to itself or to the next.
function grow(roots) {
  const places = new Map(roots.map((node) => [node, { node, depth: 0, children: [] }]));
  for (const place of places.values()) {
    for (const edge of edgesOf[place.node].toSorted((a, b) => weight(a) - weight(b))) {
      const node = across(edge, place.node);
      if (places.has(node)) continue;
      places.set(node, { node, depth: place.depth + 1, children: [], stem: edge });
      place.children.push(places.get(node));
    }
  }
  return places;
}

// The groups of joined nodes: those that need attention first, then the largest.
function clusters() {
  const seen = new Set();
  const found = [];
  for (const node of atlas.cues.keys()) {
    if (seen.has(node)) continue;
    const members = [...grow([node]).keys()];
    members.forEach((member) => seen.add(member));
    const edges = [...new Set(members.flatMap((member) => edgesOf[member]))];
    if (edges.length < 2 && edges.every((edge) => edge.kind === "states")) continue;
    const pull = (one) => edgesOf[one].filter((edge) => edge.node === one).length;
    const themes = members.filter(isTheme);
    const roots = themes.length ? themes : [members.reduce((a, b) => (pull(b) > pull(a) ? b : a))];
    found.push({ members, edges, roots, worst: edges.reduce((most, edge) => Math.max(most, weight(edge)), 1) });
  }
  return found.sort((a, b) => b.worst - a.worst || b.members.length - a.members.length);
}

// In columns where `room` allows, else indented like an outline. Nodes are returned in reading order.
function arrange({ roots, edges }, room) {
  const places = grow(roots);
  const every = [...places.values()];
  const depth = every.at(-1).depth;
  const isStem = (edge) => places.get(edge.cue).stem === edge || places.get(edge.node).stem === edge;
  const isLevel = (edge) => places.get(edge.cue).depth === places.get(edge.node).depth;
  const columnWidth = (level) => {
    const longest = Math.max(...every.filter((one) => one.depth === level).map((one) => nodes[one.node].name.length));
    return clamp(longest * 8.6 + 74, 132, 250);
  };
  let widths = Array.from({ length: depth + 1 }, (_, level) => columnWidth(level));
  const spare = room - depth * NODE.gutter - (edges.some(isLevel) ? NODE.bow : 0);
  const squeeze = Math.min(spare / widths.reduce((a, b) => a + b), 1);
  const outline = squeeze < 0.8;
  widths = widths.map((width) => width * squeeze);
  const bow = edges.some((edge) => (outline ? !isStem(edge) : isLevel(edge))) ? NODE.bow : 0;
  const width = (outline ? Math.min(room - bow, 420) : widths.reduce((a, b) => a + b) + depth * NODE.gutter) + bow;
  const ordered = [];
  let row = 0;
  const waiting = roots.map((root) => places.get(root)).reverse();
  while (waiting.length) {
    const place = waiting.pop();
    ordered.push(place);
    waiting.push(...place.children.toReversed());
    const before = widths.slice(0, place.depth).reduce((a, b) => a + b + NODE.gutter, 0);
    place.x = outline ? Math.min(place.depth * NODE.indent, width / 2) : before;
    place.width = outline ? width - bow - place.x : widths[place.depth];
    if (outline || !place.children.length) place.y = row++ * NODE.row + NODE.height / 2;
  }
  // A parent stands level with its first few children, so that it is in view beside them.
  for (const place of ordered.toReversed()) {
    place.y ??= (place.children[0].y + Math.min(place.children.at(-1).y, place.children[0].y + 6 * NODE.row)) / 2;
  }
  const routes = edges.map((edge) => {
    const [a, b] = [places.get(edge.cue), places.get(edge.node)].sort((p, q) => p.depth - q.depth);
    const route = outline ? (isStem(edge) ? elbow : arc) : isLevel(edge) ? arc : curve;
    return { edge, ...route(a, b) };
  });
  return { places: ordered, routes, width, height: row * NODE.row - (NODE.row - NODE.height) };
}

// Each route gives its path, and the point where its mark goes.
function curve(a, b) {
  const [from, to] = [a.x + a.width, b.x - 16];
  const middle = (from + to) / 2;
  return { d: `M${from} ${a.y}C${middle} ${a.y} ${middle} ${b.y} ${to} ${b.y}H${b.x}`, x: b.x - 13, y: b.y };
}

function elbow(a, b) {
  const x = Math.min(a.x + 10, b.x - 24);
  return { d: `M${x} ${a.y + NODE.height / 2}V${b.y - 8}q0 8 8 8H${b.x}`, x: b.x - 11, y: b.y };
}

function arc(a, b) {
  const x = a.x + a.width;
  const reach = Math.min(14 + Math.abs(b.y - a.y) / 7, NODE.bow);
  return { d: `M${x} ${a.y}C${x + reach} ${a.y} ${x + reach} ${b.y} ${x} ${b.y}`, x: x + reach * 0.75, y: (a.y + b.y) / 2 };
}
