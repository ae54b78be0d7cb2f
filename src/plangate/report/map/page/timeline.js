// A cue from start to end, with each statement of its hook.

const isLiteral = (statement) => statement.kinds.join() === "literal";

function moment(time, unit) {
  if (unit === "seconds") return `${Math.floor(time / 60)}:${String(Math.floor(time % 60)).padStart(2, "0")}`;
  return `${unit === "beats" ? "beat" : "note"} ${+(time + 1).toFixed(2)}`;
}

const whereabouts = ({ bar, onset }, unit) => (bar === null ? moment(onset, unit) : `bar ${bar}`);

function manner({ kinds, transposition, time_ratio: ratio, part, changes }) {
  const shift = transposition && `${transposition > 0 ? "up" : "down"} ${count(Math.abs(transposition), "semitone")}`;
  const speed = ratio && ratio !== 1 && `note values ×${+ratio.toFixed(2)}`;
  return [part, kinds.join(", "), shift, speed, changes.join(", ")].filter(Boolean).join(" · ");
}

function timeline({ source, statements, length, unit, summary }) {
  // Statements that overlap, as in a canon, take a lane each.
  const lanes = [];
  const blocks = statements.map((statement) => {
    const free = lanes.findIndex((end) => end <= statement.onset + 1e-6);
    const lane = free < 0 ? Math.min(lanes.length, 3) : free;
    lanes[lane] = statement.end;
    const share = (time) => `${(100 * time) / (length || 1)}%`;
    const style = { left: share(statement.onset), width: share(statement.end - statement.onset), "--lane": lane };
    const title = `${capital(whereabouts(statement, unit))}: ${manner(statement)}`;
    return html(`span.statement.${isLiteral(statement) ? "literal" : "transformed"}`, { style, title });
  });
  const name = source === "notes" ? "In the notes" : "In the render";
  const whole = unit === "seconds" ? moment(length, unit) : count(Math.round(length), unit.slice(0, -1));
  return html(
    "span.timeline",
    html("small", html("span", `${name}: ${summary}`), html("span", whole)),
    html("span.track", { style: { "--lanes": lanes.length || 1 } }, blocks),
  );
}

function statementList({ statements, unit }) {
  const row = (one) => html("li", html("strong", capital(whereabouts(one, unit))), html("span", manner(one)));
  return folded("ol.statements", statements, row, 12);
}

const timelineKey = () => legend(["literal", "transformed"], (kind) => html(`span.statement.${kind}`));
