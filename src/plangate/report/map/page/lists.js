// The views that are lists: links, cues and problems.

function linksView() {
  const found = worstFirst.filter((at) => matches(atlas.links[at].cue) || matches(atlas.links[at].other));
  if (!found.length) return nothing("Every cue has its own tune, and none declares another.");
  return html("section.card.flush", folded("ul.rows", found, (at) => linkRow(at), 100));
}

function cueRow(node) {
  const cue = nodes[node];
  const facts = [caption(node), linksOf[node].length && count(linksOf[node].length, "link")];
  const name = html("span.lines", html("strong", cue.name), html("small", facts.filter(Boolean).join(" · ")));
  const lines = html("span.timelines", cue.timelines.map(timeline));
  return html("li", html(`button.row.cue.${cue.state}`, opens("node", node), contour(cue), name, lines));
}

function cuesView() {
  const found = [...atlas.cues.keys()].filter(matches);
  if (!found.length) return nothing("There are no cues.");
  const timed = atlas.cues.some((cue) => cue.timelines.length);
  return [
    timed ? timelineKey() : html("p.aside", prose("A cue whose plan gives its `melody` gets a timeline of its hook here.")),
    html("section.card.flush", folded("ul.rows", found, cueRow, 100)),
  ];
}

function problemRow({ severity: level, rule, message, place, fix }) {
  return html(
    `li.problem.${level}`,
    html("p", html("strong", `${capital(level)}: `), prose(message)),
    fix && html("p", prose(fix)),
    html("small", `${place} · ${rule}`),
  );
}

function problemsView() {
  const found = atlas.problems.filter(({ cue }) => !state.query || (cue !== null && matches(cue)));
  return found.length ? folded("ul.stack", found, problemRow, 100) : nothing("There are no problems.");
}

// What is missing from the map is said above every view, so that a gap is never taken for a clean bill.
function warnings() {
  const lost = atlas.cues.filter((cue) => cue.state === "unreadable").length;
  const why = atlas.problems.length && html("button.name", { onclick: () => showView("problems") }, "See why");
  return [
    lost && state.view !== "problems" && html("p.problem.error", `${count(lost, "plan")} can’t be read in full, so links may be missing. `, why),
    atlas.notices.map((notice) => html("p.problem", prose(notice))),
  ];
}
