// The card that lists the decisions, gives them as files, and says what to run next.

const DECISIONS_SHOWN = 6;

function commandLine(command) {
  const words = command.split(" ").map((word) => [html.span(word), " "]);
  const code = html.code(words.flat().slice(0, -1));
  const copy = async (event) => {
    getSelection().selectAllChildren(code); // where the clipboard is refused, Ctrl-C is left
    await navigator.clipboard?.writeText(command).then(
      () => fill(event.target, "Copied"),
      () => {},
    );
  };
  return html.div({ class: "command" }, code, html.button({ onclick: copy }, "Copy"));
}

function decisionList(listed) {
  const item = (decision) => {
    const undo = () => {
      setDecisions(decisions.filter((each) => each !== decision));
      byId("decisions").focus({ preventScroll: true });
    };
    const [from, to] = [decision.from, decision.to].map((name) => nameOf(tagsByName.get(name)));
    return html.li(
      html.span(from, decision.merge ? " → " : " ≠ ", to),
      html.button({ class: "more", onclick: undo }, "Undo"),
    );
  };
  return foldedList(html.ul({ class: "decided" }), listed.toReversed(), DECISIONS_SHOWN, item);
}

function downloadButton(fileName, onclick) {
  return html.button({ class: "primary", onclick }, `Download ${fileName}`);
}

function mergeSteps(merges) {
  return [
    html.h4(counted(merges.length, "merge")),
    decisionList(merges),
    downloadButton(page.aliases.file, downloadAliases),
    note("Put it in the folder where you ran effop. Then see what would change:"),
    commandLine(page.aliases.command),
    note("If that looks right, edit the files:"),
    commandLine(`${page.aliases.command} --write`),
  ];
}

function keepApartSteps(refusals) {
  return [
    html.h4(`${counted(refusals.length, "pair")} kept apart`),
    decisionList(refusals),
    downloadButton(page.keep_apart.file, downloadKeepApart),
    note("With this file, the next report does not ask again:"),
    commandLine(page.keep_apart.command),
  ];
}

function showNextSteps() {
  const merges = decisions.filter(({ merge }) => merge);
  const refusals = decisions.filter(({ merge }) => !merge);
  fill(
    byId("decisions"),
    html.h3("Your decisions"),
    isStorageWorking
      ? note("They are saved in this browser as you go.")
      : html.p({ class: "warning" }, "This browser cannot save them. Download before you leave."),
    decisions.length === 0 && note("Decide on a pair, and the files and commands appear here."),
    merges.length > 0 && mergeSteps(merges),
    refusals.length > 0 && keepApartSteps(refusals),
  );
  fill(byId("to-decisions"), `${counted(decisions.length, "decision")}: download ↓`);
  byId("to-decisions").hidden = decisions.length === 0;
}

byId("to-decisions").addEventListener("click", () => {
  byId("decisions").focus({ preventScroll: true });
  byId("decisions").scrollIntoView();
});
