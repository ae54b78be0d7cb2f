// Piano rolls: a thumbnail of a hook, one roll alone, and two rolls aligned on their shared notes.

const ROLL = { margin: 12, line: 12, gap: 26, leastPerNote: 15 };
const BLACK_KEYS = [1, 3, 6, 8, 10];

const rollEnd = (roll) => Math.max(...roll.onsets.map((onset, at) => onset + roll.durations[at]));

function contour(cue) {
  const picture = svg("svg.contour", { viewBox: "0 0 40 20", "aria-hidden": "true" });
  if (!cue?.hook) return picture;
  const roll = atlas.rolls[cue.hook.roll];
  const [low, high, scale] = [Math.min(...roll.pitches), Math.max(...roll.pitches), 38 / rollEnd(roll)];
  const dashes = roll.pitches.map((pitch, at) => {
    const y = high > low ? 18 - (16 * (pitch - low)) / (high - low) : 10;
    return `M${1 + roll.onsets[at] * scale} ${y}h${Math.max(roll.durations[at] * scale - 1.5, 0.1)}`;
  });
  picture.append(svg("path", { d: dashes.join("") }));
  return picture;
}

// One roll between `top` and the `bottom` that is returned. `x` places a time.
function stave(roll, x, top, width, changed = new Set()) {
  const [low, high] = [Math.min(...roll.pitches) - 1, Math.max(...roll.pitches) + 1];
  const step = Math.min(7, 112 / (high - low + 1));
  const y = (pitch) => top + (high - pitch) * step;
  const floor = y(low) + step;
  const keys = [];
  for (let pitch = low; pitch <= high; pitch++) {
    if (BLACK_KEYS.includes(pitch % 12)) keys.push(svg("rect.key", { y: y(pitch), width, height: step }));
  }
  const [names, labels, thickness] = [roll.names.split(" "), [], Math.max(step + 1, 6)];
  // Quick notes' names take turns on two lines.
  const written = [-Infinity];
  const notes = roll.pitches.map((pitch, at) => {
    const [left, right] = [x(roll.onsets[at]), x(roll.onsets[at] + roll.durations[at])];
    const name = names[at].replace("#", "♯").replace("b", "♭");
    const kind = changed.has(at) ? "changed" : roll.marked.includes(at) ? "shared" : "own";
    const line = [0, 1].find((one) => left >= (written[one] ?? left));
    if (line !== undefined && (kind !== "own" || !roll.marked.length)) {
      labels.push(svg("text", { x: left, y: floor + (line + 1) * ROLL.line }, name));
      written[line] = left + name.length * 6.5 + 3;
    }
    const box = { x: left, y: y(pitch) + (step - thickness) / 2, width: Math.max(right - left - 1.5, 2.5), height: thickness };
    return svg(`rect.note.${kind}`, { ...box, rx: 2.5 }, svg("title", name));
  });
  const height = floor - top + written.length * ROLL.line + 7;
  const ground = [svg("rect.ground", { y: top, width, height, rx: 8 }), keys];
  const anchor = (at) => [x(roll.onsets[at]) + 1, y(roll.pitches[at]) + step / 2];
  return { ground, notes, labels, anchor, top, floor, bottom: top + height };
}

function picture(label, width, height, ...layers) {
  const drawing = svg("svg.roll", { width, height, role: "img", "aria-label": label }, layers);
  return html("div.scroller", drawing);
}

function heading(cue, excerpt, notes) {
  const where = html("small", `${excerpt.label} · ${excerpt.place}`);
  return html("div.voice", playButton(`Play ${atlas.cues[cue].name}`, notes), html("span.lines", nodeButton(cue), where));
}

function hookRoll(cue, room) {
  const { hook, tempo } = atlas.cues[cue];
  const roll = atlas.rolls[hook.roll];
  const width = Math.max(room, roll.pitches.length * ROLL.leastPerNote);
  const one = stave(roll, (time) => ROLL.margin + (time / rollEnd(roll)) * (width - 2 * ROLL.margin), 0, width);
  const drawing = picture(roll.names, width, one.bottom, one.ground, one.notes, one.labels);
  return html("div.rolls.plain", heading(cue, hook, tune(roll, tempo, one.notes)), drawing);
}

// A roll's times on a scale where its first shared note is at 0 and its last at 1.
function fitted(roll) {
  const times = (roll.marked.length ? roll.marked.map((at) => roll.onsets[at]) : [0, rollEnd(roll)]);
  const [first, last] = [Math.min(...times), Math.max(...times)];
  return (time) => (time - first) / (last - first || 1);
}

// The places in the passage where the two differ beyond their key.
function alterations(upper, lower, form) {
  const sign = form === "inversion" ? -1 : 1;
  const shifts = upper.marked.map((note, at) => lower.pitches[lower.marked[at]] - sign * upper.pitches[note]);
  const votes = (shift) => shifts.filter((other) => other === shift).length;
  const usual = shifts.toSorted((a, b) => votes(b) - votes(a))[0];
  return [...shifts.keys()].filter((at) => shifts[at] !== usual);
}

function alignedRolls(link, comparison, room) {
  const { here, there, form, status } = comparison;
  const rolls = [atlas.rolls[there.roll], atlas.rolls[here.roll]];
  const fits = rolls.map(fitted);
  // A long note beside the passage runs off the edge, and doesn't squeeze it.
  const from = Math.max(Math.min(...fits.map((fit) => fit(0))), -0.25);
  const to = Math.min(Math.max(...fits.map((fit, side) => fit(rollEnd(rolls[side])))), 1.5);
  const width = Math.max(room, ...rolls.map((roll) => roll.pitches.length * ROLL.leastPerNote));
  const altered = alterations(...rolls, form);
  const draw = (side, top) => {
    const x = (time) => ROLL.margin + ((fits[side](time) - from) / (to - from)) * (width - 2 * ROLL.margin);
    const changed = new Set(side ? altered.map((at) => rolls[side].marked[at]) : []);
    return stave(rolls[side], x, top, width, changed);
  };
  const upper = draw(0, 0);
  const lower = draw(1, upper.bottom + ROLL.gap);
  const threads = rolls[0].marked.map((note, at) => {
    const [[x1, y1], [x2, y2]] = [upper.anchor(note), lower.anchor(rolls[1].marked[at])];
    const middle = upper.bottom + ROLL.gap / 2;
    return `M${x1} ${y1}V${upper.floor}M${x1} ${upper.bottom}C${x1} ${middle} ${x2} ${middle} ${x2} ${lower.top}V${y2}`;
  });
  const [first, second] = [atlas.cues[link.other], atlas.cues[link.cue]];
  const tunes = [tune(rolls[0], first.tempo, upper.notes), tune(rolls[1], second.tempo, lower.notes)];
  const label = `${first.name}: ${rolls[0].names}. ${second.name}: ${rolls[1].names}.`;
  const layers = [upper.ground, lower.ground, svg("path.thread", { d: threads.join("") })];
  const kinds = rolls[0].marked.length ? ["shared", altered.length && "changed"] : [];
  return html(
    `div.rolls.${rolls[0].marked.length ? status : "plain"}`,
    heading(link.other, there, tunes[0]),
    picture(label, width, lower.bottom, layers, [upper, lower].map((one) => [one.notes, one.labels])),
    heading(link.cue, here, tunes[1]),
    html(
      "div.transport",
      playButton("Play one, then the other", inTurn(...tunes), "Play one, then the other"),
      html("span.swatches", kinds.map((kind) => kind && html(`span.swatch.${kind}`, capital(kind)))),
    ),
  );
}
