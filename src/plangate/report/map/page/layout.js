// Where a card's nodes go. Each has room of its own, so no name is ever covered, and nothing moves from one
// opening to the next. The tree is set in columns where they fit, and else indented like an outline.

const NODE = { height: 36, row: 46, chrome: 74, widths: [176, 210], gutters: [44, 104], indent: 34, bow: 40 };

const ruler = new OffscreenCanvas(1, 1).getContext("2d");
ruler.font = "600 12px system-ui, sans-serif";
const widthFor = (node) => Math.ceil(ruler.measureText(nodes[node].name).width) + NODE.chrome + 8;

// Every card that can has the same columns.
const usualWidth = clamp(atlas.edges.reduce((most, { cue, node }) => Math.max(most, widthFor(cue), widthFor(node)), 0), ...NODE.widths);

function inColumns(depth, room) {
  const width = Math.min(usualWidth, (room - depth * NODE.gutters[0]) / (depth + 1));
  if (width < NODE.widths[0]) return null;
  const gutter = clamp((room - (depth + 1) * width) / depth, ...NODE.gutters);
  return (level) => ({ x: level * (width + gutter), width });
}

function inOutline(room) {
  const right = Math.min(room, 480);
  return (level) => {
    const x = Math.min(level * NODE.indent, right / 2);
    return { x, width: right - x };
  };
}

function inReadingOrder(places) {
  const ordered = [];
  const waiting = [...places.values()].filter((place) => !place.parent).reverse();
  while (waiting.length) {
    ordered.push(waiting.pop());
    waiting.push(...ordered.at(-1).children.toReversed());
  }
  return ordered;
}

function arrange({ places, edges }, room) {
  const ends = (edge) => [places.get(edge.cue), places.get(edge.node)].sort((a, b) => a.depth - b.depth);
  const isStem = (edge) => ends(edge)[1].stem === edge;
  const isLevel = (edge) => ends(edge)[0].depth === ends(edge)[1].depth;
  const { depth } = [...places.values()].at(-1);
  const bowAt = (bows) => (edges.some(bows) ? NODE.bow : 0);
  const lastBow = bowAt((edge) => ends(edge)[0].depth === depth);
  // Most cards are a theme, its cues and their copies. A shallower one keeps to the same columns.
  const columns = (depth < 2 && inColumns(2, room)) || inColumns(depth, room - lastBow);
  const bow = columns ? lastBow : bowAt((edge) => !isStem(edge));
  const span = columns ?? inOutline(room - bow);
  const ordered = inReadingOrder(places);
  let rows = 0;
  for (const place of ordered) {
    Object.assign(place, span(place.depth));
    if (!columns || !place.children.length) place.y = rows++ * NODE.row + NODE.height / 2;
  }
  // A parent stands level with its first few children, so that it is in view beside them.
  for (const place of ordered.toReversed()) {
    place.y ??= (place.children[0].y + Math.min(place.children.at(-1).y, place.children[0].y + 6 * NODE.row)) / 2;
  }
  const route = (edge) => (columns ? (isLevel(edge) ? arc : curve) : isStem(edge) ? elbow : arc);
  return {
    places: ordered,
    routes: edges.map((edge) => ({ edge, ...route(edge)(...ends(edge)) })),
    width: span(depth).x + span(depth).width + bow,
    height: (rows - 1) * NODE.row + NODE.height,
  };
}

// Each route gives its path, and the point where its mark goes.
function curve(a, b) {
  const [from, to] = [a.x + a.width, b.x - 16];
  const middle = (from + to) / 2;
  return { d: `M${from} ${a.y}C${middle} ${a.y} ${middle} ${b.y} ${to} ${b.y}H${b.x}`, x: b.x - 13, y: b.y };
}

function elbow(a, b) {
  const x = Math.min(a.x + 10, b.x - 24);
  return { d: `M${x} ${a.y}V${b.y - 8}q0 8 8 8H${b.x}`, x: b.x - 11, y: b.y };
}

function arc(a, b) {
  const x = a.x + a.width;
  const reach = Math.min(14 + Math.abs(b.y - a.y) / 7, NODE.bow);
  // It leaves from the corners that face each other, clear of the edges that leave from the middle.
  const [top, bottom] = [Math.min(a.y, b.y) + 7, Math.max(a.y, b.y) - 7];
  const d = `M${x} ${top}C${x + reach} ${top} ${x + reach} ${bottom} ${x} ${bottom}`;
  return { d, x: x + reach * 0.75, y: (top + bottom) / 2 };
}
