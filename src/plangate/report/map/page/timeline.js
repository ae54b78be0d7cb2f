// A cue from start to end, with each statement of its hook.

function timeline({ summary, length, whole, blocks }) {
  const share = (time) => `${(100 * time) / (length || 1)}%`;
  // Statements that overlap, as in a canon, take a lane each.
  const lanes = [];
  const drawn = blocks.map(({ onset, end, transformed, where, how }) => {
    const free = lanes.findIndex((until) => until <= onset);
    const lane = free < 0 ? Math.min(lanes.length, 3) : free;
    lanes[lane] = end;
    const style = { left: share(onset), width: share(end - onset), "--lane": lane };
    return html(`span.statement${transformed ? ".transformed" : ""}`, { style, title: `${where}: ${how}` });
  });
  return html(
    "span.timeline",
    html("small", html("span", summary), html("span", whole)),
    html("span.track", { style: { "--lanes": lanes.length || 1 } }, drawn),
  );
}

const statementList = ({ blocks }) =>
  folded("ol.statements", blocks, ({ where, how }) => html("li", html("strong", where), html("span", how)), 12);

const timelineKey = () => legend(["unchanged", "transformed"], (kind) => html(`span.statement.${kind}`));
