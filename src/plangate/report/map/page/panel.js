// The panel: one link, cue, theme or pair in full.

const section = (title, ...content) => html("section", html("h3", title), content);
const panelHead = (kind, ...title) => html("div.head", kind, html("h2", { tabindex: -1 }, title));
const eyebrow = (text) => html("span.eyebrow", text);

function pasteBlock(text) {
  const block = html("pre", text);
  const copy = async () => {
    getSelection().selectAllChildren(block);
    try {
      await navigator.clipboard.writeText(`${text}\n`);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected: now copy it";
    }
  };
  const button = html("button.more", { onclick: copy, "aria-live": "polite" }, "Copy");
  return html("div.paste", button, block);
}

function comparisonPanel(link, comparison, room) {
  const { title, status, remarks, licence, rule, fix, paste } = comparison;
  return html(
    "div.comparison",
    html("p.lead", capital(title), " ", link.comparisons.length > 1 && badge(status)),
    alignedRolls(link, comparison, room),
    remarks.length && html("p.aside", remarks.map((remark) => [prose(remark), " "])),
    licence && section("Licence", html("p", prose(licence))),
    fix && section(["What to do", html("code", rule)], html("p", prose(fix)), paste && pasteBlock(paste)),
  );
}

function declarationNote(declared) {
  const { cue, name, node, why } = declared;
  const claim = [html("strong", nodes[cue].name), ` quotes ${extent(declared)} of `, html("strong", name)];
  const reason = node ? [", earned at ", html("code", node), "."] : ", its parent.";
  return html("div.declaration", html("p", claim, reason), why && html("q", why));
}

function linkPanel(room, at) {
  const link = atlas.links[at];
  const alone = [html("p.lead", "There are no notes to compare it with."), nodes[link.cue].hook && hookRoll(link.cue, room)];
  return [
    panelHead(badge(link.status), linkTitle(link)),
    link.comparisons.length ? folded("div", link.comparisons, (one) => comparisonPanel(link, one, room), 6) : alone,
    link.declarations.length && section("Declared", link.declarations.map(declarationNote)),
  ];
}

const linkList = (title, node) =>
  linksOf[node].length && section(title, folded("ul.rows", linksOf[node], (at) => linkRow(at, node), 20));

function cuePanel(room, node) {
  const { name, theme, family, path, hook, timelines, state: kind } = nodes[node];
  const problems = atlas.problems.filter((problem) => problem.cue === node);
  const facts = ["Cue", theme && `theme ${theme}`, family && `family ${family}`].filter(Boolean);
  return [
    panelHead(eyebrow(facts.join(" · ")), name),
    hook ? hookRoll(node, room) : html("p.lead", `${caption(node)}: ${path}`),
    problems.length && section("Problems", folded("ul.stack", problems, problemRow, 20)),
    linkList("Links", node) || (kind === "melodic" && html("p.aside", "It shares no passage with another cue.")),
    timelines.length && section("Statements of its hook", timelines.map((one) => [timeline(one), statementList(one)])),
  ];
}

function themePanel(room, node) {
  const theme = nodes[node];
  return [
    panelHead(eyebrow(caption(node)), theme.name),
    html("p.lead", statedBy(theme)),
    atlas.cues[theme.cues[0]]?.hook && hookRoll(theme.cues[0], room),
    section("Where it returns", themeReturns(theme)),
  ];
}

// A pair of the matrix that has no link of its own.
function pairPanel(room, cue, other) {
  const status = pairStatus(cue, other);
  const crowd = "They share a passage that many cues have. Each is compared with its likeliest source, below.";
  return [
    panelHead(status ? badge(status) : eyebrow("No link"), linkTitle({ cue, other })),
    html("p.lead", status ? crowd : "They share no passage, and neither declares the other."),
    [cue, other].map((node) => nodes[node].hook && hookRoll(node, room)),
    status && [cue, other].map((node) => linkList(`Links of ${nodes[node].name}`, node)),
  ];
}

function panelFor(subject, room) {
  const [kind, ...rest] = subject.split(" ");
  const [first, second] = rest.map(Number);
  if (kind === "node") return (isTheme(first) ? themePanel : cuePanel)(room, first);
  const link = kind === "link" ? first : linkBetween.get(pairKey(first, second));
  return link === undefined ? pairPanel(room, first, second) : linkPanel(room, link);
}
