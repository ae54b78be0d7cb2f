// The pair matrix. Each status is one path filled with its shape, so it costs the same at any size.

const matrixPlace = new Map(atlas.matrix.cues.map((cue, at) => [cue, at]));
let wholeMatrix = false;

function pairStatus(a, b) {
  const [column, row] = [matrixPlace.get(a), matrixPlace.get(b)].sort((p, q) => p - q);
  const runs = atlas.matrix.runs[row];
  for (let at = 0; at < runs.length; at += 3) {
    if (runs[at] <= column && column < runs[at] + runs[at + 1]) return STATUSES[runs[at + 2]];
  }
  return null;
}

// A search keeps the cues that match and their partners.
function matrixCues() {
  const { cues } = atlas.matrix;
  const found = cues.filter(matches);
  return cues.filter((cue) => matches(cue) || found.some((other) => pairStatus(cue, other)));
}

function matrixPicture(cues) {
  const paths = { declared: "", accepted: "", undeclared: "" };
  cues.forEach((cue, row) => {
    let [start, status] = [0, null];
    for (let column = 0; column <= row; column++) {
      const next = column < row ? pairStatus(cue, cues[column]) : null;
      if (next === status) continue;
      const length = column - start;
      if (status) paths[status] += `M${start} ${row}h${length}v1h${-length}zM${row} ${start}v${length}h1v${-length}z`;
      [start, status] = [column, next];
    }
  });
  const pattern = (id, ...shapes) =>
    svg("pattern", { id, width: 1, height: 1, patternUnits: "userSpaceOnUse", viewBox: "-6 -6 24 24" }, shapes);
  const tile = { x: -5, y: -5, width: 22, height: 22, rx: 4 };
  const size = cues.length;
  return svg(
    "svg",
    { viewBox: `0 0 ${size} ${size}`, "aria-hidden": "true" },
    pattern("cell-none", svg("rect.blank", tile)),
    svg("rect.blanks", { width: size, height: size, fill: "url(#cell-none)" }),
    svg("path.diagonal", { d: cues.map((_, at) => `M${at} ${at}h1v1h-1z`).join("") }),
    STATUSES.map((status) => [
      pattern(`cell-${status}`, svg(`g.${status}`, svg("rect.tint", tile), svg("path.mark", { d: SHAPES[status] }))),
      svg(`path.pairs.${status}`, { d: paths[status], fill: `url(#cell-${status})` }),
    ]),
  );
}

function matrixView(room) {
  const cues = matrixCues();
  if (!cues.length) return nothing("No two cues share a passage, and none declares another.");
  const size = cues.length;
  const [across, down] = ["across", "down"].map((side) =>
    html(`div.${side}`, { "aria-hidden": "true" }, cues.map((cue) => html("span", nodes[cue].name))),
  );
  const [cursor, readout] = [html("div.cursor"), html("p.readout", { "aria-live": "polite" })];
  let [row, column] = [Math.min(1, size - 1), 0];
  const moveTo = (toRow, toColumn) => {
    const light = (on) => [down.children[row], across.children[column]].map((one) => one.classList.toggle("lit", on));
    light(false);
    [row, column] = [clamp(toRow, 0, size - 1), clamp(toColumn, 0, size - 1)];
    light(true);
    dress(cursor, [], { style: { "--row": row, "--column": column } }, []);
    const status = pairStatus(cues[row], cues[column]);
    const pair = [linkTitle({ cue: cues[row], other: cues[column] }), " ", status ? badge(status) : "share nothing"];
    readout.replaceChildren(html("span", row === column ? nodes[cues[row]].name : pair));
    cells.dataset.opens = row === column ? `node ${cues[row]}` : `pair ${cues[row]} ${cues[column]}`;
  };
  const point = (event) => {
    const box = cells.getBoundingClientRect();
    moveTo(...[event.clientY - box.top, event.clientX - box.left].map((far) => Math.floor((far * size) / box.width)));
  };
  const onkeydown = (event) => {
    const steps = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
    const step = { ...steps, PageUp: [-10, 0], PageDown: [10, 0], Home: [0, -size], End: [0, size] }[event.key];
    if (!step && ![" ", "Enter"].includes(event.key)) return;
    event.preventDefault();
    if (!step) return cells.click();
    moveTo(row + step[0], column + step[1]);
    cursor.scrollIntoView({ block: "nearest", inline: "nearest" });
  };
  const label = "Pair matrix. The arrow keys move, and Enter opens a pair.";
  const settings = { tabindex: 0, role: "application", "aria-label": label, onkeydown };
  const cells = html("div.cells", { ...settings, onpointermove: point, onpointerdown: point }, matrixPicture(cues), cursor);
  const longest = Math.max(...cues.map((cue) => nodes[cue].name.length));
  const names = Math.round(Math.min(longest * 8 + 16, room * 0.3, 190));
  const style = { "--size": size, "--names": `${names}px`, "--room": `${room - CARD_EDGES}px` };
  const grid = html("div.matrix", { style }, html("div.corner"), across, down, cells);
  const large = size * 24 + names > room - CARD_EDGES;
  const fit = (on) => {
    wholeMatrix = on;
    grid.classList.toggle("whole", on && large);
    zoom.textContent = on ? "Show names" : "Show it whole";
  };
  const zoom = html("button.more", { onclick: () => fit(!wholeMatrix) });
  fit(wholeMatrix);
  moveTo(row, column);
  const left = atlas.cues.length - atlas.matrix.cues.length;
  return [
    legend(["declared", "undeclared", "accepted"], mark),
    html("section.card", html("div.toolbar", readout, large && zoom), grid),
    left && html("p.aside", `Left out: ${count(left, "cue")} with nothing in common with another.`),
  ];
}
