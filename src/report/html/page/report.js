// Sorts and filters the report's table, and builds a submission's details when they are asked for.
// Strings only ever become text nodes; the page's policy refuses anything else.

/**
 * The types of `detail.rs`.
 * @typedef {{name: string, input: string, answer: string}} TestTexts
 * @typedef {{name: string, text: string, runs: number[]}} Source
 * @typedef {[side: string, line: number, text: string]} DiffLine
 * @typedef {{name: string, verdict: string, time: string, memory: string, message?: string,
 *   diff?: DiffLine[], output?: string, texts?: [string, string][]}} Test
 * @typedef {{problem: number | null, twins: number | null, address: string, name: string,
 *   contestant: string | null, verdict: string, meaning: string, late: boolean,
 *   facts: [string, string][], reasons: string[], message: string, warnings: string,
 *   reproduce: string, tests: Test[], sources: Source[],
 *   subtasks: {name: string, verdict: string, score: string, barred: string}[]}} Submission
 * @typedef {{problems: {title: string, tests: TestTexts[]}[],
 *   submissions: Submission[], twins: string[][]}} Data
 */

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 */
function find(selector, type) {
  const found = document.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string | false | undefined)[]} children
 */
function make(tag, className, children = []) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {string} verdict */
const badge = (verdict) => make("span", `verdict ${verdict}`, [verdict]);

/** @param {[string, string]} captioned */
const figure = ([caption, text]) =>
  make("figure", "", [make("figcaption", "", [caption]), make("pre", "", [text])]);

/**
 * @param {string} heading
 * @param {Node} body
 */
const section = (heading, body) => make("section", "", [make("h3", "", [heading]), body]);

/** @param {DiffLine} line */
const diffRow = ([side, number, text]) =>
  make("tr", side, [
    make("th", "", [side !== "both" && side]),
    make("th", "", [String(number)]),
    make("td", "", [text]),
  ]);

/**
 * @param {Test} test
 * @param {TestTexts | undefined} files
 */
function testRow(test, files) {
  const head = [
    badge(test.verdict),
    make("span", "", [test.name]),
    make("small", "", [test.time]),
    make("small", "", [test.memory]),
  ];
  const texts = [
    files?.input && figure(["Input", files.input]),
    files?.answer && figure(["Answer", files.answer]),
    test.output !== undefined && figure([test.output ? "Output" : "Output: none", test.output]),
  ];
  const evidence = [
    test.message && make("p", "", [test.message]),
    test.diff && make("table", "diff", test.diff.map(diffRow)),
    texts.some(Boolean) && make("div", "texts", texts),
    ...(test.texts ?? []).map(figure),
  ];
  if (!evidence.some(Boolean)) return make("div", "row", head);
  return make("details", "", [make("summary", "row", head), make("div", "evidence", evidence)]);
}

/**
 * @param {Test[]} tests
 * @param {TestTexts[]} texts
 * @param {string | null} chosen the test to open, in place of the one that decides
 */
function testRows(tests, texts, chosen) {
  const files = new Map(texts.map((test) => [test.name, test]));
  const rows = tests.map((test) => testRow(test, files.get(test.name)));
  /** @param {Test} test */
  const isWanted = (test) => (chosen ? test.name === chosen : !["AC", "SKIP"].includes(test.verdict));
  const wanted = rows[tests.findIndex(isWanted)];
  if (chosen) wanted?.classList.add("chosen");
  if (wanted instanceof HTMLDetailsElement) wanted.open = true;
  const list = make("div", "rows", rows);
  const note = "An input and an answer are cut at 4 KiB, and an output at 1 KiB, where they end in …";
  return make("div", "", [list, list.querySelector(".texts") !== null && make("p", "legend", [note])]);
}

/** By a run's kind, as in `highlight.rs`. */
const COLOURS = ["", "keyword", "literal", "number", "comment"];

/** @param {Source} source */
function sourceSection({ name, text, runs }) {
  const [characters, lines] = [[...text], [make("span", "")]];
  let start = 0;
  for (const run of runs) {
    const pieces = characters.slice(start, (start += run >> 3)).join("");
    pieces.split("\n").forEach((piece, index) => {
      if (index > 0) lines.push(make("span", ""));
      const colour = COLOURS[run % 8];
      lines[lines.length - 1].append(colour ? make("i", colour, [piece]) : piece);
    });
  }
  for (const line of lines) line.append("\n");
  return section(name, make("pre", "source", lines));
}

/**
 * @param {Submission} work
 * @param {string | null} test
 */
function describe(work, test) {
  const data = allData();
  const problem = data.problems[work.problem ?? -1];
  const twins = data.twins[work.twins ?? -1]?.filter((name) => name !== work.contestant);
  const facts = work.facts.map(([name, fact]) =>
    make("div", "", [make("dt", "", [name]), make("dd", "", [fact])]),
  );
  const subtasks = work.subtasks.map(({ name, verdict, score, barred }) => {
    const label = make("span", "", [name, barred && make("em", "", [` ${barred}`])]);
    return make("div", "row", [badge(verdict), label, make("b", "", [score])]);
  });
  const isOwnCommand = !work.tests.some(({ texts }) => texts?.flat().includes(work.reproduce));
  const heading = work.verdict === "CE" ? "Compiler message" : "Message";
  return make("div", "work", [
    make("p", "", [
      badge(work.verdict),
      ` ${work.meaning} `,
      work.late && make("span", "tag warning", ["late"]),
    ]),
    make("dl", "facts", facts),
    work.reasons.length > 0 && make("p", "reasons", [work.reasons.join("; ")]),
    twins && make("p", "twins", [make("b", "", ["Identical to "]), twins.join("; ")]),
    work.message && section(heading, make("pre", "", [work.message])),
    work.warnings && section("Compiler warnings", make("pre", "", [work.warnings])),
    subtasks.length > 0 && section("Subtasks", make("div", "rows", subtasks)),
    work.tests.length > 0 && section("Tests", testRows(work.tests, problem?.tests ?? [], test)),
    ...work.sources.map(sourceSection),
    isOwnCommand && work.reproduce && section("Run it again", make("pre", "", [work.reproduce])),
  ]);
}

/**
 * What the address holds after its `#`: `q`, `only`, `sort`, `result` and `test`.
 * Everything on the page follows from it, so a link, a reload and Back all show the same.
 */
const address = {
  read: () => new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : ""),
  /** @type {((state: URLSearchParams) => void)[]} */
  views: [],
  show() {
    for (const view of this.views) view(this.read());
  },
  /**
   * @param {Record<string, string>} changes
   * @param {boolean} isStep whether Back undoes it
   */
  change(changes, isStep = false) {
    const state = this.read();
    for (const [key, value] of Object.entries(changes)) {
      if (value) state.set(key, value);
      else state.delete(key);
    }
    const hash = `#${String(state).replaceAll("%2F", "/")}`;
    if (isStep) history.pushState("opened", "", hash);
    else history.replaceState(history.state, "", hash);
    this.show();
  },
};

/** @type {Data | undefined} */
let parsed;
/** @returns {Data} */
const allData = () => (parsed ??= JSON.parse(find("#data", HTMLScriptElement).text));

/**
 * @param {Submission} work
 * @param {() => void} onClose
 */
function panelHeader(work, onClose) {
  const title = make("h2", "", [work.contestant ?? work.name]);
  title.id = "detail-title";
  const about = [allData().problems[work.problem ?? -1]?.title, work.contestant && work.name];
  const subtitle = make("small", "", [about.filter(Boolean).join(" · ")]);
  const close = make("button", "", ["Close"]);
  close.addEventListener("click", onClose);
  return make("header", "", [make("div", "", [title, subtitle]), close]);
}

function enableDetails() {
  const dialog = find("#detail", HTMLDialogElement);
  let shown = "";
  const close = () => {
    if (!dialog.open) return;
    dialog.close();
    // A page that was opened at a result has nowhere to go back to.
    if (history.state === "opened") history.back();
    else address.change({ result: "", test: "" });
  };
  document.addEventListener("click", ({ target }) => {
    const opener = target instanceof Element && target.closest("[data-submission]");
    if (!opener) return;
    const work = allData().submissions[Number(opener.getAttribute("data-submission"))];
    address.change({ result: work.address, test: target.getAttribute("data-test") ?? "" }, true);
  });
  dialog.addEventListener("cancel", (event) => {
    event.preventDefault();
    close();
  });
  // Its content fills the dialog, so only the backdrop is the dialog itself.
  dialog.addEventListener("mousedown", ({ target }) => target === dialog && close());
  address.views.push((state) => {
    const [wanted, test] = [state.get("result"), state.get("test")];
    const work = wanted && allData().submissions.find((it) => it.address === wanted);
    if (!work) return dialog.close();
    if (dialog.open && shown === `${wanted} ${test}`) return;
    shown = `${wanted} ${test}`;
    dialog.replaceChildren(make("div", "", [panelHeader(work, close), describe(work, test)]));
    if (!dialog.open) dialog.showModal();
    dialog.scrollTop = 0;
    if (test) dialog.querySelector(".chosen")?.scrollIntoView();
  });
}

/** @param {HTMLTableElement} table */
function enableSorting(table) {
  const [body, headings] = [table.tBodies[0], [...table.rows[0].cells]];
  const rows = [...body.rows];
  const collator = new Intl.Collator(undefined, { numeric: true });
  let shown = 0;
  headings.forEach((heading, column) => {
    heading.addEventListener("click", () => {
      // Columns count from 1, and a minus is for the highest first.
      const first = heading.dataset.numeric === "" ? -(column + 1) : column + 1;
      address.change({ sort: String(Math.abs(shown) === column + 1 ? -shown : first) });
    });
  });
  address.views.push((state) => {
    const sort = Number(state.get("sort")) || 0;
    if (sort === shown) return;
    shown = sort;
    const column = Math.abs(sort) - 1;
    for (const other of headings) other.removeAttribute("aria-sort");
    if (!headings[column]) return body.append(...rows);
    headings[column].setAttribute("aria-sort", sort < 0 ? "descending" : "ascending");
    const numeric = headings[column].hasAttribute("data-numeric");
    const keyed = rows.map((row) => {
      const cell = row.cells[column];
      return { row, key: cell.dataset.key ?? cell.textContent ?? "" };
    });
    keyed.sort(({ key: one }, { key: other }) => {
      // An empty mark is no zero: it comes last either way.
      if (!one || !other) return Number(!one) - Number(!other);
      return Math.sign(sort) * (numeric ? Number(one) - Number(other) : collator.compare(one, other));
    });
    body.append(...keyed.map(({ row }) => row));
  });
}

/** Letters that Unicode does not take apart. */
const PLAIN_LETTERS = new Map(
  Object.entries({ ø: "o", æ: "ae", œ: "oe", ß: "ss", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i" }),
);

/** @param {string} text */
const folded = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}'‘’`ʻʼ]/gu, "")
    .replace(/\P{ASCII}/gu, (letter) => PLAIN_LETTERS.get(letter) ?? letter);

/** @param {HTMLTableElement} table */
function enableFiltering(table) {
  const search = find("#search", HTMLInputElement);
  const filter = find("#filter", HTMLSelectElement);
  const rows = [...table.tBodies[0].rows].map((row) => ({
    row,
    // Marks are left out, or `student 10` would find everyone who has 100.
    text: folded([...row.querySelectorAll("th, .notes")].map((it) => it.textContent).join(" ")),
    tags: row.dataset.tags?.split(",") ?? [],
  }));
  const visible = () => rows.filter(({ row }) => !row.hidden);
  address.views.push((state) => {
    const typed = state.get("q") ?? "";
    if (search.value !== typed) search.value = typed;
    filter.value = state.get("only") ?? "";
    const words = folded(typed).split(/\s+/);
    for (const { row, text, tags } of rows) {
      const tagged = !filter.value || tags.includes(filter.value);
      row.hidden = !(tagged && words.every((word) => text.includes(word)));
    }
    const shown = visible().length;
    find("#shown", HTMLOutputElement).value =
      shown < rows.length ? `${shown} of ${rows.length}` : "";
  });
  search.addEventListener("input", () => address.change({ q: search.value }));
  filter.addEventListener("change", () => address.change({ only: filter.value }));
  search.addEventListener("keydown", (event) => {
    const [only, other] = visible();
    if (event.key !== "Enter" || event.isComposing || other) return;
    // Or the same key would go on to press the panel's Close.
    event.preventDefault();
    only?.row.querySelector("button")?.click();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search || document.querySelector(":modal")) return;
    event.preventDefault();
    search.focus();
  });
}

/**
 * A thousand pinned names are slow to draw, so they are pinned only if the table scrolls sideways.
 * @param {HTMLTableElement} table
 */
function enablePinning(table) {
  const frame = table.parentElement ?? table;
  const observer = new ResizeObserver(() =>
    table.classList.toggle("overflowing", frame.scrollWidth > frame.clientWidth),
  );
  for (const box of [frame, table]) observer.observe(box);
}

/** Following a link to a section would empty the address. */
function enableSections() {
  for (const link of document.querySelectorAll("nav a")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      const section = find(link.getAttribute("href") ?? "", HTMLElement);
      section.tabIndex = -1;
      section.focus({ preventScroll: true });
      section.scrollIntoView();
    });
  }
}

const listing = document.querySelector("#listing");
if (listing instanceof HTMLTableElement) {
  enableSorting(listing);
  enableFiltering(listing);
  enablePinning(listing);
}
enableDetails();
enableSections();
addEventListener("popstate", () => address.show());
address.show();
