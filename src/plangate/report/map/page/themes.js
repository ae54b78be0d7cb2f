// Each theme, and where it returns.

const storyPlace = new Map(atlas.story.map((node, at) => [node, at]));

// The whole story as a line, with a dot wherever the theme is earned.
function storyLine(returns) {
  const earned = new Set(returns.map((one) => one.declared?.node).filter((node) => storyPlace.has(node)));
  const { story } = atlas;
  if (!earned.size || story.length < 2) return null;
  const stop = (node) =>
    html(earned.has(node) ? "span.stop.earned" : "span.stop", {
      title: node,
      style: { left: `${(100 * storyPlace.get(node)) / (story.length - 1)}%` },
    });
  const stops = html("div.stops", (story.length > 60 ? [...earned] : story).map(stop));
  return html("div.story", { "aria-hidden": "true" }, stops, html("small", html("span", story[0]), html("span", story.at(-1))));
}

function returnRow({ cue, link, declared }) {
  const { status, summary } = atlas.links[link];
  const when = declared ? declared.node ?? "Built on it" : "No story node";
  const text = html(
    "span.lines",
    html("span", html("strong", nodes[cue].name), " ", html("small", declared ? extent(declared) : summary)),
    declared?.why && html("q", declared.why),
  );
  const node = html(declared?.node ? "span.when" : "span.when.unplaced", when);
  return html("li", html("button.row.return", opens("link", link), node, text, badge(status)));
}

function themeReturns({ returns }) {
  if (!returns.length) return html("p.aside", "No cue brings it back.");
  return [storyLine(returns), folded("ol.rows", returns, returnRow, 20)];
}

function statedBy({ cues, kind }) {
  if (!cues.length) return "No plan states it.";
  const names = cues.slice(0, 6).map((cue, at) => [at && ", ", nodeButton(cue)]);
  return [kind === "family" ? "The family of " : "Stated by ", names, cues.length > 6 && ` and ${cues.length - 6} more`];
}

function themeCard(node) {
  const theme = nodes[node];
  const source = atlas.cues[theme.cues[0]];
  const title = html("div.lines", html("h2", theme.name), html("small", statedBy(theme)));
  const button = source?.hook && playButton(`Play ${theme.name}`, tune(atlas.rolls[source.hook.roll], source.tempo));
  return html("li.card.motif", html("div.voice", button, title, contour(source)), themeReturns(theme));
}

function themesView() {
  const wanted = (node) => matches(node) || nodes[node].returns.some((one) => matches(one.cue));
  const found = [...nodes.keys()].filter(isTheme).filter(wanted);
  found.sort((a, b) => nodes[b].returns.length - nodes[a].returns.length);
  if (!found.length) return nothing("No plan has a theme_id or declares another cue.");
  const unordered = "The configuration names no `canon`, so returns are in the order of their story nodes’ names.";
  return [!atlas.story.length && html("p.aside", prose(unordered)), folded("ul.stack", found, themeCard)];
}
